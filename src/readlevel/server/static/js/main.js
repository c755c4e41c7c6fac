import { get } from "./api.js";
import { startDraft, view } from "./draft.js";
import { startGlossary } from "./glossary.js";
import { highlights } from "./highlights.js";
import { startLibrary } from "./library.js";
import { guarded } from "./notices.js";
import { startViews } from "./opening.js";
import { startPanel } from "./panel/panel.js";
import { reasonExtensions, startReasons } from "./reasons.js";
import { startScoring } from "./scoring.js";
import { startSettings } from "./settings.js";
import { update } from "./state.js";
import { startToolbar } from "./toolbar.js";

await guarded(async () => {
  const [{ models }, names] = await Promise.all([get("v1/models"), get("editor/names")]);
  update({ models, names });
  startDraft([highlights, reasonExtensions]);
  startViews();
  startSettings();
  startToolbar();
  startGlossary();
  startLibrary();
  startPanel();
  startReasons();
  startScoring();
  view.focus();
})();
