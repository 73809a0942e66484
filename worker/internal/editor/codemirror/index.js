// The parts of CodeMirror that the page uses.

export { history, historyKeymap, insertNewline, invertedEffects, isolateHistory, redo, redoDepth, standardKeymap, undo, undoDepth } from "@codemirror/commands";
export { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, keymap, placeholder, showTooltip, tooltips } from "@codemirror/view";
