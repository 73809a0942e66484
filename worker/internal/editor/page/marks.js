// The marks on the text: sentences by level, hard words and skipped parts. They move with each edit.

import { Decoration, EditorView, StateEffect, StateField } from "./codemirror.min.js";
import { shade } from "./dom.js";
import { number, t } from "./locale.js";

/**
 * Returns the words that make a sentence hard: those above the target. With no target they are the two hardest of a
 * harder sentence, if they are past the scale's first quarter and within a quarter of the sentence's level.
 */
export function hardWords({ words = [], level }, result) {
  if (result.target) return words.filter((word) => word.above);
  if (level < result.typical_level) return [];
  const quarter = result.distribution.length / 4;
  return words.filter((word) => word.level > Math.max(quarter, level - quarter, 1)).sort((a, b) => b.level - a.level).slice(0, 2);
}

export const whySkipped = ({ reason }) => t(`skipped.${reason}`) ?? t("skipped.other");

const setMarks = StateEffect.define();

function layer(name, facet) {
  return StateField.define({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((it) => it.is(setMarks))?.value[name] ?? marks.map(changes),
    provide: (field) => facet.from(field),
  });
}

// Sentences are the outer layer, so that a word's mark never cuts one in two.
export const marks = [layer("words", EditorView.decorations), layer("sentences", EditorView.outerDecorations)];

/** Marks the text by the result of a snapshot, or with none clears the marks. */
export function paint(view, { result, snapshot } = {}) {
  const ranges = (spans, describe) => spans.flatMap((span) => {
    const { from, to } = snapshot.locate(span);
    return from < to ? Decoration.mark(describe(span)).range(from, to) : [];
  });
  const { sentences = [], skipped = [] } = result ?? {};
  const outer = ranges(sentences, ({ level, above }) => ({
    class: `sentence ${shade(level, result)}${above ? " above" : ""}`,
    attributes: { "data-level": number(level) },
  }));
  const inner = [
    ...ranges(sentences.flatMap((it) => hardWords(it, result)), (word) => ({ class: word.suggestions ? "hard replaceable" : "hard" })),
    ...ranges(skipped, (part) => ({ class: "skipped", attributes: { title: whySkipped(part) } })),
  ];
  view.dispatch({ effects: setMarks.of({ sentences: Decoration.set(outer, true), words: Decoration.set(inner, true) }) });
}
