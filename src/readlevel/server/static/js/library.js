// Many files, scored one after the other. They stay in this tab's memory only.
import { post, upload } from "./api.js";
import { byId, download, plural } from "./dom.js";
import { TARGET_KEYS } from "./levels.js";
import { guarded } from "./notices.js";
import { openText, showView } from "./opening.js";
import { chooseFiles } from "./picking.js";
import { filtered, ranked, renderRanking } from "./ranking.js";
import { scoringOptions, state, update, watch } from "./state.js";

const REDRAW_MS = 250;

// Each is {file, reports, isDue}.
let entries = [];
let isScoring = false;
let redrawTimer = null;

export function startLibrary() {
  byId("add-files").onclick = byId("choose-files").onclick = () =>
    chooseFiles(addToLibrary, { multiple: true });
  byId("filter").onchange = byId("order").onchange = render;
  byId("export-csv").onclick = guarded(exportCsv);
  byId("clear-library").onclick = () => {
    entries = [];
    render();
  };
  watch(["lang", "model", "glossary"], () => {
    for (const entry of entries) entry.isDue = true;
  });
  watch(["lang", "model", "glossary", "view"], scoreWhatIsDue);
  watch(TARGET_KEYS, render);
  render();
}

export function addToLibrary(files) {
  // A file that is dropped again replaces itself. Another of the same name is a new text.
  const keyOf = ({ name, size, lastModified }) => [name, size, lastModified].join("/");
  const added = new Set(files.map(keyOf));
  entries = [
    ...entries.filter(({ file }) => !added.has(keyOf(file))),
    ...files.map((file) => ({ file, reports: [], isDue: true })),
  ];
  byId("filter").value = "";
  showView("library");
  scoreWhatIsDue();
}

async function scoreWhatIsDue() {
  if (isScoring || state.view !== "library") return;
  isScoring = true;
  render();
  for (let entry; (entry = entries.find(({ isDue }) => isDue));) {
    entry.isDue = false;
    entry.reports = await reportsOf(entry);
    redrawTimer ??= setTimeout(render, REDRAW_MS);
  }
  isScoring = false;
  render();
}

async function reportsOf(entry) {
  const { name, lastModified } = entry.file;
  try {
    // A copy, since the browser cannot read a file again once it has changed on disk.
    entry.file = new File([await entry.file.arrayBuffer()], name, { lastModified });
    const { reports } = await upload("v1/upload", entry.file, scoringOptions());
    return reports.map(({ schema, ...report }) => report);
  } catch (error) {
    return [{ source: name, status: "unreadable", message: error.message }];
  }
}

function rows() {
  return entries.flatMap(({ file, reports }) =>
    reports.map((report, place) => ({
      report,
      open: guarded(async () => openText((await upload("editor/read", file)).texts[place])),
    })),
  );
}

async function exportCsv() {
  const reports = ranked(filtered(rows())).map(({ report }) => report);
  download(await (await post("editor/csv", { reports })).blob(), "readability.csv");
}

function render() {
  clearTimeout(redrawTimer);
  redrawTimer = null;
  const all = rows();
  const shown = renderRanking(all);
  const due = entries.filter(({ isDue }) => isDue).length;
  const count =
    shown.length < all.length
      ? `${shown.length} of ${plural(all.length, "text")}`
      : plural(all.length, "text");
  byId("library-status").textContent = isScoring
    ? `Scoring file ${Math.min(entries.length - due + 1, entries.length)} of ${entries.length}…`
    : count;
  byId("library-view").setAttribute("aria-busy", isScoring);
  byId("library-view").classList.toggle("empty", !entries.length);
  byId("export-csv").disabled = isScoring || !shown.length;
  update({ libraryModel: shown.find(({ report }) => report.model)?.report.model.name ?? null });
}
