// Scales, targets, and how a level stands to a target.
import { el } from "./dom.js";
import { state } from "./state.js";

/** The keys of the state that `targetFor` reads. */
export const TARGET_KEYS = ["scales", "targets"];
export const BANDS = {
  within: { mark: "✓", text: "Within target" },
  above: { mark: "▲", text: "Above target" },
  far: { mark: "▲▲", text: "Clearly above target" },
};

export const isNumeric = (scale) => scale.labels.length === 0;
const signOf = (scale) => (scale.higher_is_harder ? 1 : -1);
export const modelNamed = (name) => state.models.find((model) => model.name === name);
// Users' own models all call their scale "label", so the name alone does not identify one.
export const scaleKey = (scale) => [scale.name, scale.low, scale.high, ...scale.labels].join("|");

/** The {scale, value} that texts scored by this model are held against. */
export function targetFor(modelName) {
  const { scales } = modelNamed(modelName);
  const scale = scales.find((each) => each.name === state.scales[modelName]) ?? scales[0];
  const middle = (scale.low + scale.high) / 2;
  const fairlyEasy = middle - (signOf(scale) * (scale.high - scale.low)) / 6;
  const initial = isNumeric(scale) ? Number(labelOf(fairlyEasy, scale)) : Math.floor(middle);
  return { scale, value: state.targets[scaleKey(scale)] ?? initial };
}

/** "far" when even the easier end of the interval is harder than the target. */
export function bandOf(scored, { scale, value }) {
  const level = scored.levels[scale.name];
  const isHarder = (place) =>
    signOf(scale) * ((isNumeric(scale) ? place : Math.round(place)) - value) > 0;
  return level.interval.every(isHarder) ? "far" : isHarder(level.value) ? "above" : "within";
}

export function labelOf(value, scale) {
  if (!isNumeric(scale)) return scale.labels[Math.round(value) - 1];
  return value.toFixed(Math.max(0, Math.ceil(-Math.log10((scale.high - scale.low) / 20))));
}

/** From 0 to 1 along the scale. A level takes half a step on either side of its position. */
export function shareOf(value, scale) {
  const margin = isNumeric(scale) ? 0 : 0.5;
  return (value - scale.low + margin) / (scale.high - scale.low + 2 * margin);
}

/** Where along the scale "above the target" begins. */
export const limitOf = ({ scale, value }) =>
  shareOf(isNumeric(scale) ? value : value + signOf(scale) / 2, scale);

/** The level of a text or a sentence, marked by how it stands to the target. */
export function badge(scored, target) {
  const band = bandOf(scored, target);
  return el(
    "span",
    { class: `badge ${band}`, title: BANDS[band].text },
    el("span", { role: "img", "aria-label": BANDS[band].text }, BANDS[band].mark),
    ` ${scored.levels[target.scale.name].label}`,
  );
}
