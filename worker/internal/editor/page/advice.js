// What the page says of the place at the cursor: why its sentence is hard, and the easier words for its hard ones.

import { showTooltip, StateField } from "./codemirror.min.js";
import { byId, direction, element, say } from "./dom.js";
import { isolate, t, worded } from "./locale.js";
import { hardWords, whySkipped } from "./marks.js";
import { badge } from "./summary.js";
import { acceptVowels, doubtfulWords } from "./vowels.js";

const mostSuggestions = 3;

export class Advice {
  /** The result that is shown, and the snapshot that it is of. */
  levels = {};

  /** onKnown is called with a word that the writer says the reader knows. */
  constructor(onKnown) {
    this.onKnown = onKnown;
  }

  /** Returns the extension that shows a word's card under it when it is clicked, until the next key or click. */
  popup(sheet) {
    return StateField.define({
      create: () => null,
      update: (shown, transaction) => {
        if (!transaction.selection && !transaction.docChanged) return shown;
        const { empty, head } = transaction.newSelection.main;
        const cards = transaction.isUserEvent("select.pointer") && empty ? this.#cardsAt(sheet(), head) : [];
        return cards.length ? { pos: head, create: () => ({ dom: element("ul", { className: "popup" }, ...cards), offset: { x: -24, y: 8 } }) } : null;
      },
      provide: (field) => showTooltip.from(field),
    });
  }

  /** Fills the panel for the cursor's place. */
  show(sheet) {
    const { result, snapshot } = this.levels;
    const skipped = this.#spanAt(result?.skipped, sheet.cursor);
    const sentence = skipped ? undefined : this.#spanAt(result?.sentences, sheet.cursor);
    byId("sentence").hidden = !sentence && !skipped;
    if (byId("sentence").hidden) return;
    const standing = sentence?.above ? "sentenceAbove" : result.target ? "sentenceWithin" : "sentenceLevel";
    say("sentence-level", skipped ? whySkipped(skipped) : t(standing, sentence));
    byId("sentence").className = standing;

    const atCursor = this.#wordAt(sentence, sheet.cursor);
    const others = (sentence ? hardWords(sentence, result) : []).filter((word) => word !== atCursor && snapshot.isIntact(word));
    byId("at-cursor").replaceChildren(...this.#cardsAt(sheet, sheet.cursor));
    byId("reasons").replaceChildren(...(sentence?.reasons ?? []).map((reason) => element("li", {}, this.#reason(sheet, reason))));
    byId("words").replaceChildren(...others.sort((a, b) => b.level - a.level).map((word) => this.#wordCard(sheet, word)));
    byId("sentence").scrollTop = 0;
  }

  #spanAt(spans, at) {
    return spans?.findLast((span) => {
      const { from, to } = this.levels.snapshot.locate(span);
      return from <= at && at <= to && from < to;
    });
  }

  /** Returns the word at a position, if it is hard or has easier ones. */
  #wordAt(sentence, at) {
    const word = this.#spanAt(sentence?.words, at);
    return word && (word.suggestions || hardWords(sentence, this.levels.result).includes(word)) ? word : undefined;
  }

  #cardsAt(sheet, at) {
    const word = this.#wordAt(this.#spanAt(this.levels.result?.sentences, at), at);
    const { snapshot } = this.levels;
    if (!word || !snapshot.isIntact(word)) return this.#doubtCards(sheet, at);
    const known = element("button", { className: "quiet known", onclick: () => this.onKnown(snapshot.slice(word)) }, t("readerKnows"));
    return [...this.#doubtCards(sheet, at), this.#wordCard(sheet, word, known)];
  }

  /** Words a reason. One that has a place is a button that goes there. */
  #reason(sheet, reason) {
    const { snapshot } = this.levels;
    if (reason.start === undefined) return worded("reason", reason, reason);
    const text = worded("reason", reason, { ...reason, text: isolate(snapshot.slice(reason)) });
    return element("button", { onclick: () => sheet.goTo(snapshot.locate(reason)) }, text);
  }

  #wordCard(sheet, word, ...extras) {
    const { result, snapshot } = this.levels;
    const text = snapshot.slice(word);
    const choices = (word.suggestions ?? []).slice(0, mostSuggestions).map((suggestion) => {
      const ariaLabel = t("replace", { text, easier: suggestion.text, level: suggestion.level });
      const onclick = () => replace(sheet, snapshot, word, suggestion);
      return element("button", { className: "suggestion", ariaLabel, onclick }, element("span", {}, suggestion.text), badge(suggestion, result));
    });
    const name = element("button", { className: "word", onclick: () => sheet.goTo(snapshot.locate(word)) }, element("span", {}, text), badge(word, result));
    const dir = direction(result.language);
    const arrow = choices.length ? [element("span", { ariaHidden: "true" }, dir === "rtl" ? "←" : "→")] : [];
    return element("li", { className: "card" }, element("p", { className: "choices", lang: result.language, dir }, name, ...arrow, ...choices), ...extras);
  }

  #doubtCards(sheet, at) {
    return doubtfulWords(sheet.view.state).filter(({ from, to }) => from <= at && at <= to).map((range) => {
      const onclick = () => {
        acceptVowels(sheet.view, range);
        sheet.view.dispatch({ selection: { anchor: range.to } });
        sheet.view.focus();
      };
      const word = element("p", { className: "choices", lang: "ar", dir: "rtl" }, sheet.view.state.sliceDoc(range.from, range.to));
      return element("li", { className: "card" }, word, element("p", { className: "note" }, t("doubtful")), element("button", { className: "quiet accept", onclick }, t("marksRight")));
    });
  }
}

/** Puts a suggestion in a word's place, with the change that must go with it, as one undo step. */
function replace(sheet, snapshot, word, { text, also }) {
  if (!snapshot.isIntact(word)) return;
  const edits = [{ ...word, text }, ...(also && snapshot.isIntact(also) ? [also] : [])];
  const changes = sheet.view.state.changes(edits.map((edit) => ({ ...snapshot.locate(edit), insert: edit.text })));
  sheet.edit({ changes, selection: { anchor: changes.mapPos(snapshot.locate(word).to, 1) } });
}
