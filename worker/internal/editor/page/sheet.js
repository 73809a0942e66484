// The text that the writer edits, in CodeMirror. Offsets count UTF-16 units.

import {
  Compartment, EditorState, EditorView, history, historyKeymap, insertNewline, isolateHistory, keymap, placeholder, standardKeymap, tooltips,
} from "./codemirror.min.js";
import { byId, direction } from "./dom.js";
import { t } from "./locale.js";

const attributes = new Compartment();

// Undo has no limit. A step is a word, however slowly it was typed, or a run of deletions.
const undoByWord = history({
  minDepth: Infinity,
  newGroupDelay: 60_000,
  joinToEvent(transaction, isAdjacent) {
    let startsWord = false;
    transaction.changes.iterChanges((from, to, _from, _to, inserted) => {
      const before = transaction.startState.sliceDoc(Math.max(from - 1, 0), from);
      startsWord ||= inserted.length > 0 && (/\s/.test(before) || to - from > 1);
    });
    return isAdjacent && !startsWord;
  },
});

/** Reports whether an update deletes or replaces one stretch that is over half of the text, and more than a word. */
export function removesMost({ changes, startState }) {
  let removes = false;
  changes.iterChangedRanges((from, to) => {
    removes ||= to - from > startState.doc.length / 2 && /\s/.test(startState.sliceDoc(from, to).trim());
  });
  return removes;
}

/** The text as it was at some moment. It finds where that text's spans are now. */
class Snapshot {
  constructor(view) {
    this.view = view;
    this.text = view.state.doc.toString();
    this.changes = view.state.changes().desc;
  }

  slice({ start, end }) {
    return this.text.slice(start, end);
  }

  /** Returns a span's range in the present text. If it has been deleted, from is not below to. */
  locate({ start, end }) {
    return { from: this.changes.mapPos(start, 1), to: this.changes.mapPos(end, -1) };
  }

  /** Reports whether a word still stands as it was, with no letter added at either end. */
  isIntact(span) {
    const { from, to } = this.locate(span);
    const lettersAround = (before, after) => [before, after].map((it) => /[\p{L}\p{M}]/u.test(it)).join();
    const now = (start, end) => this.view.state.sliceDoc(Math.max(start, 0), end);
    return from < to && now(from, to) === this.slice(span) &&
      lettersAround(now(from - 1, from), now(to, to + 1)) === lettersAround(this.text.charAt(span.start - 1), this.text.charAt(span.end));
  }
}

export class Sheet {
  #snapshots = new Set();
  #extensions;

  /** onUpdate gets each of CodeMirror's updates, once the snapshots have followed it. */
  constructor(extensions, onUpdate) {
    this.view = new EditorView({ parent: byId("draft").shadowRoot });
    this.#extensions = [
      extensions,
      undoByWord,
      keymap.of([{ key: "Enter", run: insertNewline, shift: insertNewline }, ...standardKeymap, ...historyKeymap]),
      placeholder(t("placeholder")),
      attributes.of([]),
      EditorView.lineWrapping,
      tooltips({ tooltipSpace: ({ dom }) => ({ top: 0, bottom: innerHeight, left: dom.getBoundingClientRect().left, right: dom.getBoundingClientRect().right }) }),
      EditorView.scrollMargins.of(coveredEdges),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) for (const it of this.#snapshots) it.changes = it.changes.composeDesc(update.changes.desc);
        onUpdate(update);
      }),
    ];
  }

  get cursor() {
    return this.view.state.selection.main.from;
  }

  /** Starts on another text, with no history. Snapshots of the old one are released. */
  open(text, extensions) {
    this.#snapshots.clear();
    this.view.setState(EditorState.create({ doc: text, extensions: [this.#extensions, extensions] }));
  }

  /** Sets the type and the direction. With no language, each follows the text's first letter. */
  setLanguage(language) {
    const wanted = { lang: language, dir: language ? direction(language) : "auto", "aria-label": t("draft"), autocapitalize: "sentences" };
    this.view.dispatch({ effects: attributes.reconfigure(EditorView.contentAttributes.of(wanted)) });
  }

  /** Returns a snapshot that follows edits until it is released. */
  snapshot() {
    const snapshot = new Snapshot(this.view);
    this.#snapshots.add(snapshot);
    return snapshot;
  }

  follows(snapshot) {
    return this.#snapshots.has(snapshot);
  }

  release(snapshot) {
    this.#snapshots.delete(snapshot);
  }

  /** Puts the cursor at the start of a range. It selects nothing, so the next key replaces nothing. */
  goTo({ from }) {
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  /** Applies a transaction as one undo step of its own. */
  edit(transaction) {
    this.view.dispatch({ ...transaction, annotations: isolateHistory.of("full") });
    this.view.focus();
  }
}

/** Returns how much of the window's top and bottom the panels cover, as they do on a phone. */
function coveredEdges() {
  const cover = (id) => (getComputedStyle(byId(id)).position === "static" ? 0 : byId(id).offsetHeight);
  return { top: cover("summary") + 16, bottom: cover("sentence") + 16 };
}
