// Switching between the two views, and opening a file's text in the editor.
import { inPageTerms } from "./api.js";
import { byId } from "./dom.js";
import { replaceDraft } from "./draft.js";
import { state, update } from "./state.js";

export function startViews() {
  addEventListener("hashchange", followAddress);
  followAddress();
}

export function showView(view) {
  if (view !== state.view) location.hash = view;
  followAddress();
}

/** Takes one of the texts that the server read from a file. */
export function openText({ source, text, format, warnings, message }) {
  if (message) throw new Error(inPageTerms(message));
  if (!text.trim()) throw new Error(`${source} holds no text.`);
  showView("editor");
  replaceDraft(
    { text, name: source, format },
    [`Opened ${source}.`, ...warnings.map(inPageTerms)].join(" "),
  );
}

function followAddress() {
  const view = location.hash === "#library" ? "library" : "editor";
  for (const link of document.querySelectorAll("[data-view]")) {
    const isCurrent = link.dataset.view === view;
    link.ariaCurrent = isCurrent ? "page" : null;
    byId(`${link.dataset.view}-view`).hidden = !isCurrent;
  }
  if (view !== state.view) update({ view });
}
