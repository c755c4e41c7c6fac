// Difficulty along the text: a bar for each sentence, or for the hardest of each stretch.
import { el, number, percent, plural, svg } from "../dom.js";
import { bandOf, labelOf, limitOf, shareOf } from "../levels.js";
import { jumpTo } from "../reasons.js";

const HEIGHT = 72;
const MOST_BARS = 100;
const FEWEST_PLACES = 8;
const LONGEST_TITLE = 120;

export function chartCard({ sentences }, target) {
  const size = Math.ceil(sentences.length / MOST_BARS);
  const shown = Array.from({ length: Math.ceil(sentences.length / size) }, (_, place) =>
    sentences
      .slice(place * size, (place + 1) * size)
      .reduce((a, b) => (b.difficulty > a.difficulty ? b : a)),
  );
  const step = 1 / Math.max(shown.length, FEWEST_PLACES);
  const hard = sentences.filter((each) => bandOf(each, target) !== "within").length;
  const said = `${number(hard)} of ${plural(sentences.length, "sentence")} above the dashed target line`;
  const y = HEIGHT - heightOf(limitOf(target), target.scale);
  return [
    el("h2", {}, "Difficulty along the text"),
    svg(
      "svg",
      { height: HEIGHT, role: "img", "aria-label": said },
      shown.map((sentence, place) => bar(sentence, place * step, step, target)),
      svg("line", { class: "limit", x2: "100%", y1: y, y2: y }),
    ),
    el(
      "p",
      { class: "muted" },
      `${said} (${labelOf(target.value, target.scale)}).`,
      size > 1 && ` Each bar is the hardest of ${size}.`,
    ),
  ];
}

function heightOf(share, scale) {
  return HEIGHT * (scale.higher_is_harder ? share : 1 - share);
}

function bar(sentence, left, width, target) {
  const { value, label } = sentence.levels[target.scale.name];
  const height = Math.max(heightOf(shareOf(value, target.scale), target.scale), 3);
  return svg(
    "g",
    { onclick: () => jumpTo(sentence) },
    svg("title", {}, `${label}: ${sentence.text.slice(0, LONGEST_TITLE)}`),
    svg("rect", { class: "column", x: percent(left), width: percent(width), height: HEIGHT }),
    svg("rect", {
      class: bandOf(sentence, target),
      x: percent(left + 0.1 * width),
      width: percent(0.8 * width),
      y: HEIGHT - height,
      height,
      rx: 2,
    }),
  );
}
