// What the panel says of the whole story: its grade, its target, the chart, the hardest sentences and the formulas.

import { byId, direction, element, say, shade } from "./dom.js";
import { decimal, number, t, worded } from "./locale.js";

const english = { flesch: "Flesch", flesch_kincaid: "Flesch–Kincaid", fog: "Gunning fog", ari: "ARI", lix: "LIX" };
// The worker gives the English formulas for Arabic too, but their grades mean nothing there.
const formulasByLanguage = {
  ar: { osman: "OSMAN", al_heeti: "Al-Heeti" },
  vi: { luong_nguyen_dinh: "Luong–Nguyen–Dinh", nguyen_henkin: "Nguyen–Henkin" },
};

/** Shows a snapshot's result, or with none hides the last. goTo is called with the range of a sentence that the writer picks. */
export function showSummary({ result, snapshot } = {}, goTo) {
  for (const id of ["figures", "levels", "hardest", "formulas"]) byId(id).hidden = !result;
  if (!result) return;
  showHeadline(result);
  showVerdict(result.target);
  showChart(result);
  showFormulas(result);
  byId("warnings").replaceChildren(...(result.warnings ?? []).map((it) => element("li", {}, worded("warning", it))));
  const link = (sentence) => {
    const words = element("span", { lang: result.language }, snapshot.slice(sentence));
    const button = element("button", { onclick: () => goTo(snapshot.locate(sentence)) }, badge(sentence, result), words);
    return element("li", { dir: direction(result.language) }, button);
  };
  byId("hardest-list").replaceChildren(...(result.hardest ?? []).slice(0, 3).map((index) => link(result.sentences[index])));
}

/** Returns the small figure that gives the level of a sentence or a word. */
export function badge({ level, above }, result) {
  return element("b", { className: `badge ${shade(level, result)}${above ? " over" : ""}`, title: t("levelOption", { level }) }, number(level));
}

/** Leads with the grade, or with the level where a publisher's own scale has no grades. */
function showHeadline({ grade, grades, ages, label, level, typical_level: typical, distribution }) {
  const hasGrade = grade !== undefined;
  say("caption", t(hasGrade ? "grade" : "level"));
  say("figure", hasGrade ? decimal(grade) : number(level));
  say("range", hasGrade ? [grades && t("grades", { range: range(grades) }), ages && t("ages", { range: range(ages) })].filter(Boolean).join("\n") : label);
  say("level", t("levels", { level, levels: distribution.length, typical }));
}

/** Writes a range such as "2-3" in the page's digits. */
const range = (text) => [...new Set(text.split("-"))].join("–").replace(/\d+/g, (digits) => number(Number(digits)));

function showVerdict(target) {
  byId("verdict").hidden = !target;
  if (!target) return;
  byId("verdict").className = target.met ? "s2" : "s4";
  byId("next").hidden = !target.sentences_above;
  say("standing", [t(target.met ? "met" : "unmet"), ...(target.sentences_above ? [t("tooHard", { count: target.sentences_above })] : [])].join(" "));
}

function showChart(result) {
  const { distribution, target, sentences, words } = result;
  say("counts", `${t("sentences", { count: sentences.length })} · ${t("words", { count: words })}`);
  const tallest = Math.max(...distribution, 1);
  const columns = distribution.map((count, index) => {
    const level = index + 1;
    const bar = element("i", {});
    bar.style.setProperty("--share", count / tallest);
    const title = `${t("levelOption", { level })}: ${t("sentences", { count })}`;
    const className = `${shade(level, result)}${level === target?.level ? " target" : ""}`;
    const figures = [element("b", { ariaHidden: "true" }, tallest < 100 && count ? number(count) : ""), bar, element("span", { ariaHidden: "true" }, number(level))];
    return element("li", { className, title, ariaLabel: title }, ...figures);
  });
  byId("chart").replaceChildren(...columns);
}

function showFormulas({ language, formulas = {} }) {
  const shown = Object.entries(formulasByLanguage[language] ?? english).filter(([field]) => field in formulas);
  byId("formula-list").replaceChildren(...shown.flatMap(([field, name]) => [element("dt", {}, name), element("dd", {}, decimal(formulas[field]))]));
}
