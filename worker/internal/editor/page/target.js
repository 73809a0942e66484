// What the story is written for: a school grade, which holds in every language, or a level of one language's scale.

import { byId, element } from "./dom.js";
import { t } from "./locale.js";

const university = 13;

/** The scale of each language that the worker levels. hasGrades is false once a result has come without a grade. */
export const scales = {};

/** Returns the field of a document that gives a story's target, if its language can take it. */
export function targetField({ language, grade, levels }) {
  if (levels[language] <= scales[language]?.labels.length) return { target: levels[language] };
  return grade === null || scales[language]?.hasGrades === false ? {} : { target_grade: grade };
}

function gradeName(grade) {
  if (grade === 0) return t("kindergarten");
  return grade === university ? t("university") : t("gradeOption", { grade, from: grade + 5, to: grade + 6 });
}

/** Fills the menu with the targets of a story's language. */
export function showTargets(story) {
  const { labels = [], hasGrades = true } = scales[story.language] ?? {};
  const grades = Array.from({ length: hasGrades ? university + 1 : 0 }, (_, grade) => new Option(gradeName(grade), `grade ${grade}`));
  const levels = labels.map((label, index) => {
    const name = t("levelOption", { level: index + 1 });
    return new Option(hasGrades ? name : `${name} (${label})`, `level ${index + 1}`);
  });
  const group = (key, options) => (options.length ? [element("optgroup", { label: t(key) }, ...options)] : []);
  byId("target").replaceChildren(new Option(t("anyReader"), ""), ...group("byGrade", grades), ...group("byLevel", levels));
  const { target, target_grade: grade } = targetField(story);
  byId("target").value = target ? `level ${target}` : grade === undefined ? "" : `grade ${grade}`;
}

/** Gives a story the target that the menu shows. */
export function chooseTarget(story) {
  const [kind, value] = byId("target").value.split(" ");
  if (kind === "level") story.levels = { ...story.levels, [story.language]: Number(value) };
  else Object.assign(story, { grade: kind ? Number(value) : null, levels: {} });
}
