// Scores the draft whenever it or the settings change, and compares it with the pinned version.
import { post } from "./api.js";
import { byId } from "./dom.js";
import { draft, onDraftChange, setLanguage, view } from "./draft.js";
import { highlight, retarget } from "./highlights.js";
import { TARGET_KEYS, targetFor } from "./levels.js";
import { locate } from "./positions.js";
import { scoringOptions, state, update, watch } from "./state.js";

const PAUSE_MS = 90;
const RETRY_MS = 3000;
// While someone is in the middle of a first word or two, a complaint would only flicker.
const FEWEST_CHARACTERS_TO_REFUSE = 12;

let timer;
let current = new AbortController();

export function startScoring() {
  onDraftChange(schedule);
  watch(["lang", "model", "glossary", "pinned"], schedule);
  watch(TARGET_KEYS, () => {
    if (state.report) retarget(view, state.report, targetFor(state.report.model.name));
  });
  schedule();
}

function schedule(delay = PAUSE_MS) {
  // Whatever is under way is about an older text.
  current.abort();
  current = new AbortController();
  clearTimeout(timer);
  byId("editor-view").setAttribute("aria-busy", "true");
  timer = setTimeout(score, delay, current.signal);
}

async function score(signal) {
  // Redrawing the text under an input method would break off the word being composed.
  if (view.compositionStarted) return schedule();
  const { text, format } = draft();
  const options = { ...scoringOptions(), format };
  const report = text.trim()
    ? await ask("v1/assess", { ...options, text, sentences: true }, signal)
    : null;
  if (signal.aborted) return;
  if (view.compositionStarted) return schedule();
  show(report, text);
  if (report?.mayPass) return schedule(RETRY_MS);
  if (state.pinned && state.report) {
    const comparison = await ask(
      "v1/compare",
      { ...options, old: state.pinned.text, new: text },
      signal,
    );
    if (signal.aborted) return;
    update({ comparison });
  }
  byId("editor-view").setAttribute("aria-busy", "false");
}

/** The answer, or the error. */
function ask(path, body, signal) {
  return post(path, body, signal)
    .then((response) => response.json())
    .catch((error) => error);
}

function show(answer, text) {
  if (answer?.status !== "ok") {
    const isWorthSaying = answer?.mayPass || text.length >= FEWEST_CHARACTERS_TO_REFUSE;
    highlight(view, null, null);
    update({ report: null, comparison: null, problem: (isWorthSaying && answer?.message) || null });
    return;
  }
  const report = locate(answer, text);
  setLanguage(report.language);
  highlight(view, report, targetFor(report.model.name));
  update({ report, problem: null });
}
