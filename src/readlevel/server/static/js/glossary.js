// The words that the readers know, which never count as rare.
import { upload } from "./api.js";
import { byId, download, el, fill, number, plural } from "./dom.js";
import { guarded, notify } from "./notices.js";
import { chooseFiles } from "./picking.js";
import { state, update, watch } from "./state.js";

const MOST_SHOWN = 200;
const LONGEST_TERM = 200;

export function startGlossary() {
  byId("add-term").onclick = addTyped;
  byId("new-term").onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) addTyped();
  };
  byId("import-terms").onclick = () => chooseFiles(guarded(([file]) => importFrom(file)));
  byId("export-terms").onclick = () =>
    download(new Blob([`${state.glossary.join("\n")}\n`], { type: "text/plain" }), "glossary.txt");
  byId("clear-terms").onclick = clear;
  watch(["glossary"], render);
  render();
}

/** Returns how many of the terms are new. */
export function markKnown(terms, limit = Infinity) {
  const known = new Map(state.glossary.map((term) => [term.toLowerCase(), term]));
  const before = known.size;
  for (const term of terms.filter((each) => each && each.length <= LONGEST_TERM)) {
    if (!known.has(term.toLowerCase())) known.set(term.toLowerCase(), term);
  }
  if (known.size > limit)
    throw new Error(`A glossary can hold ${number(limit)} words. Shorten the list.`);
  update({ glossary: [...known.values()] });
  return known.size - before;
}

function addTyped() {
  markKnown(
    byId("new-term")
      .value.split(/[,，、]/)
      .map((term) => term.trim()),
  );
  byId("new-term").value = "";
}

async function importFrom(file) {
  const { terms, limit } = await upload("editor/glossary", file);
  notify(`Added ${plural(markKnown(terms, limit), "word")} from ${file.name}.`);
}

function clear() {
  const removed = state.glossary;
  update({ glossary: [] });
  const action = { label: "Undo", run: () => markKnown(removed) };
  notify(`Removed ${plural(removed.length, "word")}.`, { action, stays: true });
}

function render() {
  const { glossary } = state;
  const chips = glossary
    .slice(-MOST_SHOWN)
    .reverse()
    .map((term) => {
      const onclick = () => update({ glossary: state.glossary.filter((each) => each !== term) });
      return el(
        "button",
        { class: "chip", onclick, "aria-label": `Remove ${term}` },
        term,
        el("i", {}, "×"),
      );
    });
  fill(
    byId("known"),
    chips.length > 0 && el("div", { class: "chips scrolls" }, chips),
    glossary.length > MOST_SHOWN &&
      el("p", { class: "muted" }, `The newest ${MOST_SHOWN} of ${number(glossary.length)}.`),
  );
  byId("export-terms").disabled = byId("clear-terms").disabled = !glossary.length;
}
