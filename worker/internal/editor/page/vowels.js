// Adds vowel marks to Arabic, and keeps the doubtful words marked until the writer edits or accepts them.

import { Decoration, EditorView, invertedEffects, StateEffect, StateField } from "./codemirror.min.js";
import { t } from "./locale.js";

const mark = Decoration.mark({ class: "doubtful", attributes: { title: t("doubtful") } });
const decorate = (ranges) => ranges.map(({ from, to }) => mark.range(from, to));
const add = StateEffect.define({
  map: (ranges, changes) => ranges.map(({ from, to }) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) })).filter(({ from, to }) => from < to),
});
const accept = StateEffect.define();

const doubtful = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, docChanged, effects }) {
    if (docChanged) marks = marks.update({ filter: (from, to) => !changes.touchesRange(from, to) }).map(changes);
    for (const effect of effects) {
      if (effect.is(add)) marks = marks.update({ add: decorate(effect.value), sort: true });
      if (effect.is(accept)) marks = marks.update({ filter: (from) => from !== effect.value });
    }
    return marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

// Undo and redo bring back the wavy lines that an edit took away.
const undoable = invertedEffects.of(({ changes, startState }) => {
  const lost = changes.empty ? [] : doubtfulWords(startState).filter(({ from, to }) => changes.touchesRange(from, to));
  return lost.length ? [add.of(lost)] : [];
});

/** Returns the extension that marks doubtful words, starting with those of a stored story. */
export const doubtfulMarks = (ranges) => [doubtful.init(() => Decoration.set(decorate(ranges), true)), undoable];

export function doubtfulWords(state) {
  const ranges = [];
  state.field(doubtful).between(0, state.doc.length, (from, to) => void ranges.push({ from, to }));
  return ranges;
}

export const doubtsChanged = ({ startState, state }) => startState.field(doubtful) !== state.field(doubtful);

export const acceptVowels = (view, { from }) => view.dispatch({ effects: accept.of(from) });

const wordsOf = (text) => [...text.matchAll(/[\p{L}\p{M}]+/gu)].map(({ 0: word, index }) => ({ word, start: index, end: index + word.length }));
const letters = (word) => word.normalize("NFKC").replace(/[\p{M}ـ]/gu, "");

/**
 * Puts the marks of a snapshot's result into the text, as one undo step, and returns how many words changed.
 * It goes word by word, so that no letter changes, and leaves alone a word that has been edited since.
 */
export function addVowels(sheet, { result, snapshot }) {
  const edits = [];
  for (const sentence of result.sentences) {
    const marked = wordsOf(sentence.diacritized ?? "");
    for (const [index, plain] of wordsOf(snapshot.slice(sentence)).entries()) {
      const { word = "", start, end } = marked[index] ?? {};
      const span = { start: sentence.start + plain.start, end: sentence.start + plain.end };
      if (word === plain.word || letters(word) !== letters(plain.word) || !snapshot.isIntact(span)) continue;
      edits.push({ ...snapshot.locate(span), insert: word, isDoubtful: sentence.doubtful?.some((it) => it.start < end && start < it.end) });
    }
  }
  const changes = sheet.view.state.changes(edits);
  const doubts = edits.filter((it) => it.isDoubtful).map(({ from, to }) => ({ from: changes.mapPos(from, -1), to: changes.mapPos(to, 1) }));
  sheet.edit({ changes, effects: add.of(doubts) });
  return edits.length;
}
