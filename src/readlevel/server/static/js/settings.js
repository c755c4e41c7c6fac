// The menus for the target, the language and the model.
import { byId, fillSelect } from "./dom.js";
import { TARGET_KEYS, isNumeric, modelNamed, scaleKey, targetFor } from "./levels.js";
import { state, update, watch } from "./state.js";

let lastUsed;

export function startSettings() {
  // The server may have been restarted without a model that was chosen before.
  if (state.model && !modelNamed(state.model)) update({ model: "" });
  byId("lang").onchange = ({ target: { value: lang } }) => {
    const fits = !lang || modelNamed(state.model)?.language === lang;
    update({ lang, model: fits ? state.model : "" });
  };
  byId("model").onchange = ({ target }) => update({ model: target.value });
  byId("scale").onchange = ({ target }) =>
    update({ scales: { ...state.scales, [activeModel().name]: target.value } });
  byId("target").onchange = byId("target-score").onchange = ({ target }) => setTarget(target.value);
  watch(["lang", "model", "report", "libraryModel", "view", ...TARGET_KEYS], render);
  render();
}

/** The model whose scales the target menu offers. */
function activeModel() {
  const inUse = state.view === "library" ? state.libraryModel : state.report?.model.name;
  lastUsed = inUse ?? lastUsed;
  const language = state.lang || modelNamed(lastUsed)?.language || "en";
  return modelNamed(state.model) ?? state.models.find((m) => m.default && m.language === language);
}

function setTarget(written) {
  const { scale, value: before } = targetFor(activeModel().name);
  const value =
    written === "" ? before : Math.min(Math.max(Number(written), scale.low), scale.high);
  byId("target-score").value = value;
  update({ targets: { ...state.targets, [scaleKey(scale)]: value } });
}

function render() {
  const { languages } = state.names;
  const model = activeModel();
  const { scale, value } = targetFor(model.name);
  const detected = state.view === "editor" && !state.lang && languages[state.report?.language];
  const offered = state.models.filter(({ language }) => !state.lang || language === state.lang);
  fillSelect(
    byId("lang"),
    [["", detected ? `Auto (${detected})` : "Auto"], ...Object.entries(languages)],
    state.lang,
  );
  fillSelect(
    byId("model"),
    [["", "Auto"], ...offered.map(({ name }) => [name, name])],
    state.model,
  );
  fillSelect(
    byId("scale"),
    model.scales.map(({ name, title }) => [name, title]),
    scale.name,
  );
  fillSelect(
    byId("target"),
    scale.labels.map((label, place) => [place + 1, label]),
    value,
  );
  byId("model").title = `${model.name}: ${model.terms}`;
  byId("target").hidden = isNumeric(scale);

  const score = byId("target-score");
  Object.assign(score, { hidden: !isNumeric(scale), min: scale.low, max: scale.high });
  if (document.activeElement !== score) score.value = value;
}
