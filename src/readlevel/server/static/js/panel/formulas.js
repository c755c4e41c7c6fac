// The classic formulas, and the counts that they are made from.
import { el, number } from "../dom.js";
import { state } from "../state.js";

const COUNT_TITLES = {
  characters: "Letters and digits",
  monosyllables: "Words of one syllable",
  polysyllables: "Words of three or more syllables",
  long_words: "Words of seven or more letters",
};

export function formulasCard({ formulas, counts, language }) {
  const scores = Object.entries(formulas).map(([name, score]) => {
    const { title, higherIsEasier } = state.names.formulas[name];
    return [[title, higherIsEasier && el("small", {}, " higher is easier")], score.toFixed(1)];
  });
  const titles = language === "zh" ? { characters: "Han characters" } : COUNT_TITLES;
  const counted = [
    ...Object.entries(counts).map(([name, count]) => [
      titles[name] ?? name[0].toUpperCase() + name.slice(1),
      number(count),
    ]),
    ["Words per sentence", (counts.words / counts.sentences).toFixed(1)],
    ["Syllables per word", (counts.syllables / counts.words).toFixed(2)],
  ];
  return [scores.length > 0 && list("Formulas", scores), list("Counts", counted)];
}

function list(title, rows) {
  const items = rows.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value)));
  return [el("h2", {}, title), el("dl", { class: "figures" }, items)];
}
