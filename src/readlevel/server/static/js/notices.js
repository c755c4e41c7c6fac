// One message at a time, at the foot of the window.
import { byId, el, fill } from "./dom.js";

const SECONDS_SHOWN = 12;
let timer;

/** `action` is a {label, run}. A message that `stays` must be dismissed. */
export function notify(message, { action, stays = false } = {}) {
  const act = () => {
    dismiss();
    action.run();
  };
  clearTimeout(timer);
  fill(
    byId("notice"),
    el("span", {}, message),
    action && el("button", { onclick: act }, action.label),
    el("button", { onclick: dismiss, "aria-label": "Dismiss" }, "×"),
  );
  if (!stays) timer = setTimeout(dismiss, SECONDS_SHOWN * 1000);
}

/** Wraps a handler, so that its failure is shown. */
export function guarded(handler) {
  return async (...values) => {
    try {
      await handler(...values);
    } catch (error) {
      notify(error.message, { stays: true });
    }
  };
}

function dismiss() {
  byId("notice").replaceChildren();
}
