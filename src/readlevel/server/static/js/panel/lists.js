// The hardest sentences and the rare words.
import { el, number } from "../dom.js";
import { markKnown } from "../glossary.js";
import { badge } from "../levels.js";
import { isRare } from "../positions.js";
import { jumpTo } from "../reasons.js";

const MOST_SENTENCES = 5;
const MOST_WORDS = 100;

export function hardestCard({ sentences, language }, target) {
  const hardest = [...sentences]
    .sort((a, b) => b.difficulty - a.difficulty)
    .slice(0, MOST_SENTENCES);
  const items = hardest.map((sentence) => {
    const text = el("span", { class: "excerpt", lang: language }, sentence.text);
    return el(
      "li",
      {},
      el("button", { onclick: () => jumpTo(sentence) }, badge(sentence, target), text),
    );
  });
  return [
    el("h2", {}, "Hardest sentences ", el("small", {}, "click to jump")),
    el("ol", { class: "sentences" }, items),
  ];
}

export function rareCard({ sentences, language }) {
  const uses = new Map();
  for (const { text } of sentences.flatMap(({ words }) => words.filter(isRare))) {
    const use = uses.get(text.toLowerCase()) ?? { text, times: 0 };
    uses.set(text.toLowerCase(), { ...use, times: use.times + 1 });
  }
  if (!uses.size)
    return [el("h2", {}, "Rare words"), el("p", { class: "muted" }, "None in this text.")];
  const chips = [...uses.values()]
    .sort((a, b) => b.times - a.times)
    .slice(0, MOST_WORDS)
    .map(({ text, times }) =>
      el(
        "button",
        { class: "chip", onclick: () => markKnown([text]), "aria-label": `Mark as known: ${text}` },
        el("span", { lang: language }, text),
        times > 1 && el("i", {}, `${times}×`),
      ),
    );
  return [
    el("h2", {}, "Rare words ", el("small", {}, "click to mark as known")),
    el("div", { class: "chips scrolls" }, chips),
    uses.size > MOST_WORDS &&
      el("p", { class: "muted" }, `The ${MOST_WORDS} most used of ${number(uses.size)}.`),
  ];
}
