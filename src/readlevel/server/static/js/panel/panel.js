// The side panel: which cards show, and when they are drawn again.
import { inPageTerms } from "../api.js";
import { byId, el, fill, plural } from "../dom.js";
import { BANDS, TARGET_KEYS, bandOf, targetFor } from "../levels.js";
import { state, watch } from "../state.js";
import { chartCard } from "./chart.js";
import { comparisonCard } from "./comparison.js";
import { formulasCard } from "./formulas.js";
import { levelCard } from "./level.js";
import { hardestCard, rareCard } from "./lists.js";

const CARDS = {
  level: levelCard,
  chart: chartCard,
  hardest: hardestCard,
  rare: rareCard,
  formulas: formulasCard,
};

export function startPanel() {
  watch(["report", "problem", ...TARGET_KEYS], render);
  watch(["comparison", "pinned", ...TARGET_KEYS], renderComparison);
  render();
  renderComparison();
}

function render() {
  const { report, problem } = state;
  const target = report && targetFor(report.model.name);
  byId("guide").hidden = Boolean(report || problem);
  show("problem", problem && [el("h2", {}, "No score"), el("p", {}, inPageTerms(problem))]);
  for (const [id, card] of Object.entries(CARDS)) show(id, report && card(report, target));

  const status = report ? summary(report, target) : problem ? "No score" : "";
  // The word count is left out, so that a screen reader speaks only when the level changes.
  if (byId("status").textContent !== status) byId("status").textContent = status;
}

function renderComparison() {
  show("comparison", state.pinned && comparisonCard(state.comparison));
}

function show(id, content) {
  byId(id).hidden = !content;
  fill(byId(id), content);
}

function summary(report, target) {
  const hard = report.sentences.filter((each) => bandOf(each, target) !== "within").length;
  const level = `${target.scale.title} ${report.levels[target.scale.name].label}`;
  return `${level}, ${BANDS[bandOf(report, target)].text.toLowerCase()} · ${plural(hard, "hard sentence")}`;
}
