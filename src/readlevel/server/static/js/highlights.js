// The tints and underlines. Between two reports, they move with the text.
import { Decoration, EditorView, StateEffect, StateField } from "../vendor/codemirror.js";
import { BANDS, bandOf } from "./levels.js";
import { isRare } from "./positions.js";

const setHighlights = StateEffect.define();
const WORD = Decoration.mark({ class: "word" });

export const highlights = StateField.define({
  create: (state) => build(state, null, null),
  update(value, transaction) {
    const effect = transaction.effects.find((each) => each.is(setHighlights));
    if (effect) return build(transaction.state, ...effect.value);
    if (!transaction.docChanged) return value;
    const { changes } = transaction;
    return {
      sentences: value.sentences,
      edits: value.edits.composeDesc(changes.desc),
      tints: value.tints.map(changes),
      words: value.words.map(changes),
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, (value) => value.words),
    EditorView.outerDecorations.from(field, (value) => value.tints),
  ],
});

/** `report` must be of the text as it is now, or null. */
export function highlight(view, report, target) {
  view.dispatch({ effects: setHighlights.of([report, target]) });
}

/** The same report against another target, though the text may have changed since. */
export function retarget(view, report, target) {
  const { edits } = view.state.field(highlights);
  view.dispatch({ effects: setHighlights.of([report, target, edits]) });
}

/** Where a sentence or word of the last report is now. */
export function placeOf(state, { from, to }) {
  const { edits } = state.field(highlights);
  const start = edits.mapPos(from, 1);
  return { from: start, to: Math.max(start, edits.mapPos(to, -1)) };
}

export function sentenceAt(state, position) {
  return state.field(highlights).sentences.findLast((sentence) => {
    const { from, to } = placeOf(state, sentence);
    return from <= position && position <= to && from < to;
  });
}

export function wordAt(state, sentence, position) {
  return sentence.words.findLast((word) => {
    const { from, to } = placeOf(state, word);
    return from <= position && position <= to;
  });
}

function build(state, report, target, edits = state.changes().desc) {
  const sentences = report?.sentences ?? [];
  const [tints, words] = [[], []];
  for (const sentence of sentences) {
    const band = bandOf(sentence, target);
    if (band !== "within") {
      const attributes = { class: `sentence ${band}` };
      const tag = `${BANDS[band].mark} ${sentence.levels[target.scale.name].label}`;
      tints.push(Decoration.mark({ attributes }).range(sentence.from, sentence.to));
      // Apart from the tint, which is cut in pieces where a sentence runs over a line end.
      const first = String.fromCodePoint(sentence.text.codePointAt(0));
      const end = Math.min(sentence.from + first.length, sentence.to);
      words.push(Decoration.mark({ attributes: { "data-tag": tag } }).range(sentence.from, end));
    }
    for (const word of sentence.words) {
      if (band !== "within" || isRare(word)) words.push(WORD.range(word.from, word.to));
    }
  }
  const [tinted, underlined] = [tints, words].map((each) => Decoration.set(each, true).map(edits));
  return { sentences, edits, tints: tinted, words: underlined };
}
