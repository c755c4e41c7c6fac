// The parts of CodeMirror that the editor uses.
export {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  invertedEffects,
  isolateHistory,
  undo,
} from "@codemirror/commands";
export { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, hoverTooltip, keymap, placeholder } from "@codemirror/view";
