// Getting files from the user: through the browser's dialog, or by a drop anywhere on the page.
import { byId, el } from "./dom.js";

// Kept, so that it is not collected while its dialog is open.
let input;

export function chooseFiles(receive, { multiple = false } = {}) {
  input = el("input", { type: "file", multiple });
  input.onchange = () => input.files.length && receive([...input.files]);
  input.click();
}

/** `receive` gets a promise of the files, those in dropped folders too. */
export function onFileDrop(receive) {
  const listen = (type, handle) => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // CodeMirror would paste the file's raw bytes.
      event.stopPropagation();
      handle(event);
    };
    addEventListener(type, listener, { capture: true });
  };
  listen("dragover", () => (byId("drop-hint").hidden = false));
  listen("dragleave", (event) => (byId("drop-hint").hidden = !event.relatedTarget));
  listen("drop", ({ dataTransfer }) => {
    byId("drop-hint").hidden = true;
    const found = [...dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
      });
    receive(Promise.all(found).then((files) => files.flat()));
  });
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const read = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let entries = await read(); entries.length; entries = await read()) {
    // Hidden files, and the lock files of Office.
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$)/.test(name))) {
      if (entry.isDirectory) files.push(...(await filesIn(entry)));
      else {
        const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
        files.push(new File([file], entry.fullPath.slice(1), { lastModified: file.lastModified }));
      }
    }
  }
  return files;
}
