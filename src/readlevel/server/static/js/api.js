// Calls to the server. Each fails with an error whose message can be shown as it is.
import { byId } from "./dom.js";

const HALF_PAIR = /\p{Surrogate}/gu;
const NO_SERVER =
  "The readlevel server does not answer. Your text is still here. Start the server again.";
// Messages name the fields of the API, and a teacher has menus instead.
const IN_PAGE_TERMS = [
  [/say which: lang=\S+/, "choose it under Language."],
  [/overrule that with lang=\w+/, "overrule that under Language"],
  [
    /Name the one that holds the texts with the text_column field/,
    "Call the one with the texts “text”",
  ],
  [/(,? or name| Name) its encoding with the encoding field/, ""],
];

let token = null;
let asking = null;

export const get = async (path) => (await send(path, {})).json();

export function post(path, body, signal) {
  // Half an emoji is not valid in JSON. Its stand-in is as long, so offsets hold.
  const mend = (_, value) =>
    typeof value === "string" ? value.replace(HALF_PAIR, "\ufffd") : value;
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body, mend), signal });
}

export async function upload(path, file, fields = {}) {
  const body = new FormData();
  body.append("file", file, file.name);
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) body.append(name, value);
  }
  return (await send(path, { method: "POST", body })).json();
}

export function inPageTerms(message) {
  return IN_PAGE_TERMS.reduce((text, [said, meant]) => text.replace(said, meant), message);
}

async function send(path, options) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw Object.assign(new Error(NO_SERVER), { mayPass: true });
  });
  if (response.status === 401) {
    await askForToken();
    return send(path, options);
  }
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({}));
  const error = new Error(inPageTerms(message ?? `The server answered ${response.status}.`));
  throw Object.assign(error, { mayPass: response.status >= 500 });
}

function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog");
    if (token) byId("token-title").textContent = "That token is wrong";
    dialog.addEventListener("close", resolve, { once: true });
    dialog.showModal();
  }).then(() => {
    token = byId("token").validity.valid ? byId("token").value : null;
    byId("token").value = "";
    asking = null;
  });
  return asking;
}
