// What survives a reload. The browser may refuse storage, or have no room left.

const PREFIX = "readlevel.1.";

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

/** Returns whether the value was kept. */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function onChangeInOtherTab(name, listener) {
  addEventListener("storage", (event) => event.key === PREFIX + name && listener(recall(name)));
}
