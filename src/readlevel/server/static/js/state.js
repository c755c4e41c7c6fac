// What the parts of the page share. Each part watches the keys that it shows.
import { notify } from "./notices.js";
import { onChangeInOtherTab, recall, remember } from "./storage.js";

const KEPT = {
  lang: "",
  model: "",
  scales: {}, // the chosen scale of each model
  targets: {}, // the chosen target on each scale
  glossary: [],
  pinned: null, // {text, format}
};

export const state = {
  view: "editor",
  models: [],
  names: { languages: {}, parsedLanguages: [], formulas: {} },
  report: null, // the latest with a score; its sentences have editor positions
  problem: null, // why there is no score, unless the text is blank
  comparison: null, // {message} if there could be none
  libraryModel: null, // the name of the model of the first table in the library
};

const watchers = [];

for (const [key, initial] of Object.entries(KEPT)) {
  const kept = recall(key);
  state[key] = initial === null || kept?.constructor === initial.constructor ? kept : initial;
}
// Otherwise two tabs would overwrite each other's words.
onChangeInOtherTab("glossary", (glossary) => announce({ glossary: glossary ?? [] }));

export function update(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (key in KEPT && !remember(key, value)) {
      notify("This browser could not store the change, so a reload will lose it.");
    }
  }
  announce(changes);
}

export function watch(keys, listener) {
  watchers.push({ keys, listener });
}

/** The fields that every scoring request has. */
export function scoringOptions() {
  return { lang: state.lang || null, model: state.model || null, known_words: state.glossary };
}

function announce(changes) {
  Object.assign(state, changes);
  for (const { keys, listener } of watchers) {
    if (keys.some((key) => key in changes)) listener();
  }
}
