// The text being edited, with its name and format. It is kept, with its undo history, in the browser.
import {
  Compartment,
  EditorState,
  EditorView,
  StateEffect,
  StateField,
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  invertedEffects,
  isolateHistory,
  keymap,
  placeholder,
  undo,
} from "../vendor/codemirror.js";
import { byId } from "./dom.js";
import { notify } from "./notices.js";
import { recall, remember } from "./storage.js";

const UNTITLED = { name: null, format: "txt" };
const SAVE_DELAY_MS = 300;
const MOST_HISTORY_CHARACTERS = 1_000_000;

const setOrigin = StateEffect.define();
// In the editor's state, so that undoing a dropped file also brings back the name and format.
const origin = StateField.define({
  create: () => UNTITLED,
  update: (value, { effects }) => effects.findLast((each) => each.is(setOrigin))?.value ?? value,
  toJSON: (value) => value,
  fromJSON: (value) => ({ ...UNTITLED, ...value }),
});
const undoOrigin = invertedEffects.of(({ effects, startState }) =>
  effects.some((each) => each.is(setOrigin)) ? [setOrigin.of(startState.field(origin))] : [],
);
const language = new Compartment();
const listeners = [];

export let view;
let saveTimer = null;
let isSaved = true;

export function startDraft(extensions) {
  const config = {
    extensions: [
      extensions,
      origin,
      undoOrigin,
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder("Type or paste your text…"),
      language.of([]),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
      EditorView.contentAttributes.of({ "aria-label": "Your text", tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
    ],
  };
  view = new EditorView({ state: restore(config), parent: byId("text") });
  addEventListener("pagehide", saveIfDue);
  document.addEventListener("visibilitychange", saveIfDue);
  addEventListener("beforeunload", (event) => {
    saveIfDue();
    if (!isSaved) event.preventDefault();
  });
}

export const draft = () => ({ text: view.state.doc.toString(), ...view.state.field(origin) });
export const draftOrigin = () => view.state.field(origin);
export const onDraftChange = (listener) => listeners.push(listener);

export function setFormat(format) {
  view.dispatch({ effects: setOrigin.of({ ...draftOrigin(), format }) });
}

/** The language picks the fonts for Han characters, and a screen reader's voice. */
export function setLanguage(lang) {
  if (view.contentDOM.lang === lang) return;
  view.dispatch({ effects: language.reconfigure(EditorView.contentAttributes.of({ lang })) });
}

/** Puts another text in the editor, as one step that can be undone. */
export function replaceDraft({ text, name = null, format = "txt" }, message) {
  const before = view.state.doc;
  view.dispatch({
    changes: { from: 0, to: before.length, insert: text },
    selection: { anchor: 0 },
    effects: setOrigin.of({ name, format }),
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  view.focus();
  const run = () => {
    while (!view.state.doc.eq(before) && undo(view));
    view.focus();
  };
  if (message) notify(message, { action: before.length > 0 && { label: "Undo", run } });
}

function onUpdate({ docChanged, startState, state }) {
  if (!docChanged && startState.field(origin) === state.field(origin)) return;
  saveTimer ??= setTimeout(saveIfDue, SAVE_DELAY_MS);
  for (const listener of listeners) listener();
}

function restore(config) {
  const kept = recall("draft");
  try {
    return EditorState.fromJSON(kept, config, { origin, history: historyField });
  } catch {
    return EditorState.create({ ...config, doc: typeof kept?.doc === "string" ? kept.doc : "" });
  }
}

function saveIfDue() {
  if (saveTimer === null) return;
  clearTimeout(saveTimer);
  saveTimer = null;
  const { history: steps, ...current } = view.state.toJSON({ origin, history: historyField });
  const fits = JSON.stringify(steps).length <= MOST_HISTORY_CHARACTERS;
  const wasSaved = isSaved;
  isSaved =
    (fits && remember("draft", { ...current, history: steps })) || remember("draft", current);
  if (wasSaved && !isSaved) {
    notify("This browser cannot store the text. Copy it before you close the page.", {
      stays: true,
    });
  }
}
