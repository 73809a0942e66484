// What stands beside the draft: its level, the chart, the hard sentences and the formulas.

import { byId, direction, element, shade } from "./dom.js";
import { hardWords } from "./marks.js";

const formulaNames = {
  osman: "OSMAN",
  lix: "LIX",
  ari: "Automated Readability Index",
  flesch: "Flesch reading ease",
  flesch_kincaid: "Flesch–Kincaid grade",
  fog: "Gunning fog",
  al_heeti: "Al-Heeti",
  luong_nguyen_dinh: "Luong, Nguyen and Dinh",
  nguyen_henkin: "Nguyen and Henkin",
};

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Names a scale's school grades: "grade 2", "grades 5–7". */
export const gradeName = (grades) => `${/^\d+$/.test(grades) ? "grade" : "grades"} ${grades.replace("-", "–")}`;

/** Sets an element's text unless it has it, since a screen reader says each change aloud. */
export function say(id, text) {
  if (byId(id).textContent !== String(text)) byId(id).textContent = text;
}

/** Shows a result, or with none hides the last. select is called with a span that the writer picks. */
export function showResult(text, result, select) {
  for (const id of ["summary", "hardest", "formulas"]) byId(id).hidden = !result;
  if (!result) return;
  say("level", result.level);
  say("levels", `of ${result.distribution.length}`);
  say("typical", result.typical_level);
  say("label", result.grades ? `${result.label} · about school ${gradeName(result.grades)}` : result.label);
  say("counts", `${plural(result.sentences.length, "sentence")} by level · ${plural(result.words, "word")}`);
  showVerdict(result.target);
  showChart(result);
  const hardest = (result.hardest ?? []).slice(0, 3).map((index) => result.sentences[index]);
  byId("hardest-list").replaceChildren(...hardest.map((sentence) => link(text, sentence, result, select)));
  byId("formula-list").replaceChildren(
    ...Object.entries(result.formulas ?? {})
      .filter(([, score]) => typeof score === "number")
      .flatMap(([name, score]) => [element("dt", {}, formulaNames[name] ?? name), element("dd", {}, score.toFixed(1))]),
  );
}

/** Shows the sentence at the cursor, if there is one, and the words that make it hard. */
export function showSentence(text, sentence, result, select) {
  byId("sentence").hidden = !result;
  if (!sentence) {
    say("sentence-level", "Put the cursor in a sentence to see what makes it hard.");
    byId("words").replaceChildren();
    return;
  }
  const words = hardWords(sentence, result);
  let standing = result.target ? ", within the target." : ".";
  if (sentence.above) standing = `, above the target.${words.length ? "" : " No one word stands out: try a shorter or plainer sentence."}`;
  say("sentence-level", `Level ${sentence.level}${standing}`);
  byId("words").replaceChildren(...words.map((word) => link(text, word, result, select)));
}

function showVerdict(target) {
  byId("verdict").className = target?.met ? "s2" : "s4";
  if (!target) return say("verdict", "");
  const standing = target.met ? "✓ Within the target as a whole." : "▲ Above the target.";
  const [count, share] = [target.sentences_above, Math.round(100 * target.share_above)];
  say("verdict", count ? `${standing} Too hard: ${plural(count, "sentence")}, ${share}% of the words.` : standing);
}

function showChart({ distribution, target }) {
  const tallest = Math.max(...distribution, 1);
  const columns = distribution.map((count, index) => {
    const level = index + 1;
    const bar = element("i", {});
    bar.style.setProperty("--share", count / tallest);
    const title = `Level ${level}: ${plural(count, "sentence")}`;
    const className = `${shade(level, distribution.length)}${level === target?.level ? " target" : ""}`;
    const figures = [element("b", { ariaHidden: "true" }, tallest < 100 && count ? count : ""), bar, element("span", { ariaHidden: "true" }, level)];
    return element("li", { className, title, ariaLabel: title }, ...figures);
  });
  byId("chart").replaceChildren(...columns);
}

/** Returns a list item that takes the writer to a sentence or a word. */
function link(text, span, result, select) {
  const badge = element("b", { className: `badge${span.above ? " over" : ""}`, title: `Level ${span.level}` }, span.level);
  const words = element("span", { lang: result.language }, text.slice(span.start, span.end));
  const className = shade(span.level, result.distribution.length);
  return element("li", { dir: direction(result.language) }, element("button", { className, onclick: () => select(span) }, badge, words));
}
