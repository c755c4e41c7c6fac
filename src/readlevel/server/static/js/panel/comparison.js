// Before and after: the pinned version against the draft.
import { el, number } from "../dom.js";
import { replaceDraft } from "../draft.js";
import { badge, targetFor } from "../levels.js";
import { notify } from "../notices.js";
import { state, update } from "../state.js";

const MOST_CHANGES = 30;
const VERDICTS = {
  easier: ["within", "↓ Easier", "The change is more than noise."],
  harder: ["far", "↑ Harder", "The change is more than noise."],
  unclear: ["neutral", "≈ No clear change", "The change is small enough to be noise."],
  unchanged: ["neutral", "= Unchanged", "Edit the text to see what your changes do."],
};

export function comparisonCard(comparison) {
  const restore = () => replaceDraft(state.pinned, "The pinned version is back.");
  return [
    el("h2", {}, "Before and after"),
    comparison?.verdict
      ? findings(comparison)
      : el("p", { class: "muted" }, comparison?.message ?? "A version is pinned."),
    el(
      "div",
      { class: "row links" },
      el("button", { class: "link", onclick: restore }, "Restore pinned version"),
      el("button", { class: "link", onclick: unpin }, "Unpin"),
    ),
  ];
}

function unpin() {
  const { pinned } = state;
  update({ pinned: null, comparison: null });
  notify("The version is no longer pinned.", {
    action: { label: "Undo", run: () => update({ pinned }) },
  });
}

function findings({ verdict, levels, old, new: now, sentences }) {
  const [band, title, meaning] = VERDICTS[verdict];
  const heading = el(
    "p",
    { class: "verdict" },
    el("span", { class: `badge ${band}` }, title),
    meaning,
  );
  if (verdict === "unchanged") return heading;
  const target = targetFor(now.model.name);
  const { scale } = target;
  // The verdict may rest on another scale than the one shown.
  const [name, { change, margin }] = Object.entries(levels).find(
    ([, each]) => each.clear && !levels[scale.name].clear,
  ) ?? [scale.name, levels[scale.name]];
  const scaleTitle = state.models
    .flatMap(({ scales }) => scales)
    .find((each) => each.name === name).title;
  const facts = [
    [scale.title, `${old.levels[scale.name].label} → ${now.levels[scale.name].label}`],
    ["Difficulty", `${old.difficulty.toFixed(1)} → ${now.difficulty.toFixed(1)}`],
    ["Words", `${number(old.counts.words)} → ${number(now.counts.words)}`],
  ];
  const edits = sentences.filter(({ kind }) => kind !== "same");
  const rounded = (value) => Math.abs(value).toLocaleString("en", { maximumSignificantDigits: 2 });
  const signed = `${change < 0 ? "−" : "+"}${rounded(change)}`;
  return [
    heading,
    el(
      "p",
      { class: "muted" },
      `${scaleTitle} moved by ${signed}; noise is up to ±${rounded(margin)}.`,
    ),
    el(
      "dl",
      { class: "facts" },
      facts.map(([term, value]) => el("div", {}, el("dt", {}, term), el("dd", {}, value))),
    ),
    el(
      "ol",
      { class: "changes scrolls", tabindex: 0, "aria-label": "Changed sentences" },
      edits.slice(0, MOST_CHANGES).map((edit) => changeItem(edit, target, now.language)),
      edits.length > MOST_CHANGES &&
        el("li", { class: "muted" }, `And ${number(edits.length - MOST_CHANGES)} more.`),
    ),
  ];
}

function changeItem({ kind, old, new: now }, target, lang) {
  const line = (name) => (sentence) =>
    el("p", {}, badge(sentence, target), el(name, { class: "excerpt", lang }, sentence.text));
  return el("li", {}, el("small", {}, kind), old.map(line("del")), now.map(line("ins")));
}
