// Why a sentence is hard: in a tooltip for the pointer, and under the text for the cursor.
import { EditorView, hoverTooltip, keymap } from "../vendor/codemirror.js";
import { byId, el, fill, plural } from "./dom.js";
import { view } from "./draft.js";
import { markKnown } from "./glossary.js";
import { grammarOf, startGrammar } from "./grammar.js";
import { highlights, placeOf, sentenceAt, wordAt } from "./highlights.js";
import { BANDS, TARGET_KEYS, badge, bandOf, targetFor } from "./levels.js";
import { isAboutSentence } from "./positions.js";
import { state, watch } from "./state.js";

const MOST_WORDS_IN_TOOLTIP = 5;
const HOVER_DELAY_MS = 200;

let shown;

export const reasonExtensions = [
  hoverTooltip(tooltip, { hoverTime: HOVER_DELAY_MS, hideOnChange: true }),
  keymap.of([{ key: "F8", run: () => step(1), shift: () => step(-1) }]),
  EditorView.updateListener.of((update) => update.selectionSet && inspect()),
];

export function startReasons() {
  watch(["report", ...TARGET_KEYS], inspect);
  startGrammar(inspect);
  inspect();
}

/** Puts the cursor at a sentence or a word of the last report. */
export function jumpTo(part) {
  const { from } = placeOf(view.state, part);
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  view.focus();
  view.dispatch({ selection: { anchor: from }, effects });
}

function step(direction) {
  if (!state.report) return true;
  const target = targetFor(state.report.model.name);
  const hard = state.report.sentences.filter((each) => bandOf(each, target) !== "within");
  if (direction < 0) hard.reverse();
  const { head } = view.state.selection.main;
  const next = hard.find((each) => direction * (placeOf(view.state, each).from - head) > 0);
  if (hard.length) jumpTo(next ?? hard[0]);
  return true;
}

function tooltip({ state: editorState }, position) {
  const sentence = state.report && sentenceAt(editorState, position);
  if (!sentence) return null;
  const word = wordAt(editorState, sentence, position);
  const target = targetFor(state.report.model.name);
  if (!word && bandOf(sentence, target) === "within") return null;
  const content = explain(sentence, word, word ? 1 : MOST_WORDS_IN_TOOLTIP);
  const { from, to } = word ? placeOf(editorState, word) : { from: position, to: position };
  return { pos: from, end: to, create: () => ({ dom: el("div", { class: "tip" }, content) }) };
}

function inspect() {
  const { head } = view.state.selection.main;
  const sentence = state.report && sentenceAt(view.state, head);
  const next = el(
    "div",
    {},
    sentence ? explain(sentence, wordAt(view.state, sentence, head)) : hint(),
  );
  // A screen reader would repeat the same reasons at every keystroke.
  if (next.textContent === shown) return;
  shown = next.textContent;
  byId("inspector").scrollTop = 0;
  fill(byId("inspector"), next);
}

function hint() {
  if (!view.state.field(highlights).sentences.length) return null;
  const key = el("kbd", {}, "F8");
  return el(
    "p",
    { class: "muted" },
    "Click a sentence to see its reasons. ",
    key,
    " goes to the next hard one.",
  );
}

/** The word being pointed at comes first. */
function explain(sentence, pointedAt, mostWords = Infinity) {
  const target = targetFor(state.report.model.name);
  const band = bandOf(sentence, target);
  const distinct = new Map([pointedAt, ...sentence.words].filter(Boolean).map((w) => [w.text, w]));
  const words = [...distinct.values()];
  const general = sentence.reasons.filter(isAboutSentence).map(({ message }) => message);
  general.push(...grammarOf(sentence));
  if (!general.length && !words.length && band !== "within") {
    general.push("No single word stands out. Try plainer wording.");
  }
  return [
    el(
      "p",
      { class: "verdict" },
      badge(sentence, target),
      el("b", {}, `${BANDS[band].text}.`),
      ` ${general.join(" ")}`,
    ),
    el("ul", { class: "reasons" }, words.slice(0, mostWords).map(wordReasons)),
    words.length > mostWords &&
      el(
        "p",
        { class: "muted" },
        `Click for ${plural(words.length - mostWords, "more word")} in this sentence.`,
      ),
  ];
}

function wordReasons(word) {
  const onclick = () => {
    markKnown([word.text]);
    view.focus();
  };
  const said = word.reasons.map(({ message }, place) =>
    place ? message.replace(`“${word.text}”`, "It") : message,
  );
  const label = `Mark as known: ${word.text}`;
  return el(
    "li",
    {},
    el("span", {}, said.join(" ")),
    el("button", { class: "link", onclick, "aria-label": label }, "Mark as known"),
  );
}
