// The library's tables and its filter. Each model has its own table, as their scores do not compare.
import { inPageTerms } from "./api.js";
import { byId, el, fill, fillSelect, number, percent, svg } from "./dom.js";
import { badge, bandOf, isNumeric, labelOf, modelNamed, targetFor } from "./levels.js";
import { state } from "./state.js";

const MOST_ROWS = 1000;
const WITHIN = "Within target";
const ABOVE = "Above target";
const FAILED = "Not scored";

export function filtered(rows) {
  const { value } = byId("filter");
  return rows.filter(({ report }) => !value || groupsOf(report).includes(value));
}

/** The model with the most texts comes first, and texts without a score last. */
export function ranked(rows, direction = Number(byId("order").value)) {
  const byDifficulty = (a, b) => direction * (a.report.difficulty - b.report.difficulty) || 0;
  return [...byModel(rows)]
    .sort(([a, ofA], [b, ofB]) => !a - !b || ofB.length - ofA.length)
    .flatMap(([, ofModel]) => ofModel.sort(byDifficulty));
}

/** Returns the rows that pass the filter, in order. */
export function renderRanking(rows) {
  fillFilter(rows);
  const shown = ranked(filtered(rows));
  const tables = [...byModel(shown)].map(([name, own]) =>
    name ? table(name, own) : failures(own),
  );
  fill(byId("ranking"), tables);
  return shown;
}

function byModel(rows) {
  const groups = new Map();
  for (const row of rows) {
    const name = row.report.model?.name;
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(row);
  }
  return groups;
}

function groupsOf(report) {
  if (!report.model) return [FAILED];
  const target = targetFor(report.model.name);
  const { scale } = target;
  const { label, value } = report.levels[scale.name];
  const step = 10 ** Math.floor(Math.log10((scale.high - scale.low) / 2));
  const level = isNumeric(scale)
    ? `about ${Number(labelOf(Math.round(value / step) * step, scale))}`
    : label;
  return [bandOf(report, target) === "within" ? WITHIN : ABOVE, `${scale.title} ${level}`];
}

function fillFilter(rows) {
  const counts = new Map([
    [WITHIN, 0],
    [ABOVE, 0],
  ]);
  for (const group of ranked(rows, 1).flatMap(({ report }) => groupsOf(report))) {
    counts.set(group, (counts.get(group) ?? 0) + 1);
  }
  const choices = [...counts].map(([group, count]) => [group, `${group} (${number(count)})`]);
  const { value } = byId("filter");
  fillSelect(byId("filter"), [["", "All levels"], ...choices], counts.has(value) ? value : "");
}

function table(modelName, rows) {
  const target = targetFor(modelName);
  const language = state.names.languages[modelNamed(modelName).language];
  const headings = ["#", "Text", target.scale.title, "Likely range", "Difficulty", "Words"];
  const about = `target ${target.scale.title} ${labelOf(target.value, target.scale)} · ${modelName}`;
  return [
    el(
      "table",
      {},
      el("caption", {}, el("h2", {}, language, " ", el("small", {}, about))),
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          headings.map((text) => el("th", { scope: "col" }, text)),
        ),
      ),
      el(
        "tbody",
        {},
        rows.slice(0, MOST_ROWS).map((row, place) => tableRow(row, place, target)),
      ),
    ),
    rest(rows),
  ];
}

function tableRow({ report, open }, place, target) {
  const [low, high] = report.levels[target.scale.name].interval.map((end) =>
    labelOf(end, target.scale),
  );
  const bar = svg(
    "svg",
    { "aria-hidden": "true", class: "meter" },
    svg("rect", { class: "track", width: "100%", height: 6, rx: 3 }),
    svg("rect", {
      class: bandOf(report, target),
      width: percent(report.difficulty / 100),
      height: 6,
      rx: 3,
    }),
  );
  const cells = [
    place + 1,
    [
      el("button", { class: "link", onclick: open, title: "Open in the editor" }, nameOf(report)),
      report.warnings.map((warning) => el("p", { class: "muted" }, inPageTerms(warning))),
    ],
    badge(report, target),
    low === high ? low : `${low} to ${high}`,
    [bar, report.difficulty.toFixed(1)],
    number(report.counts.words),
  ];
  return el(
    "tr",
    {},
    cells.map((cell) => el("td", {}, cell)),
  );
}

function failures(rows) {
  const items = rows.slice(0, MOST_ROWS).map(({ report }) => {
    const cause = inPageTerms(report.message.replace(`${report.source}: `, ""));
    return el("li", {}, nameOf(report), el("p", { class: "muted" }, cause));
  });
  return el(
    "section",
    { class: "failures" },
    el("h2", {}, FAILED),
    el("ul", {}, items),
    rest(rows),
  );
}

function nameOf({ source, id }) {
  return el("bdi", {}, id ? `${id} (${source})` : source);
}

function rest({ length }) {
  const said = `${number(length - MOST_ROWS)} more are in the CSV. Filter to see them here.`;
  return length > MOST_ROWS && el("p", { class: "muted" }, said);
}
