// A student's phone in a class. Python writes each screen; this sends taps, and waits for the next.
import { morph } from "./morph.js";
import * as storage from "./storage.js";
import { setTheme, styled } from "./theme.js";

const ROUTE = new URL("../class", import.meta.url);
const NAME = "class/1/member";
const RETRY_MS = 1000;

const root = document.createElement("div");
const random = () => [...crypto.getRandomValues(new Uint32Array(4))].join("-");
const kept = JSON.parse(storage.entries()[NAME] ?? "{}");
const key = kept.key ?? random();
const taps = [];
let code, seen, holding, running;

export async function receive({ parentElement }) {
  await styled;
  setTheme();
  if (root.parentNode !== parentElement) parentElement.append(root);
  if (running) return;
  [code, seen, running] = [new URLSearchParams(location.search).get("code") ?? code ?? kept.code ?? "", 0, true];
  while (root.isConnected) await exchange();
  running = false;
}

// A tap stays first in line until the server has answered it, so a dropped connection loses none.
async function exchange() {
  const tap = taps[0];
  holding = tap ? null : new AbortController();
  if (!tap && seen === null) return new Promise((done) => (holding.signal.onabort = done));
  try {
    const body = JSON.stringify({ key, code, ...(tap ?? { seen }) });
    const signal = holding?.signal ?? AbortSignal.timeout(8000);
    const response = await fetch(ROUTE, { method: "POST", body, signal });
    if (response.status >= 500) throw new Error(response.statusText);
    if (response.status === 200) show(await response.json());
    if (tap) taps.shift();
    root.classList.remove("offline");
  } catch (error) {
    if (holding?.signal.aborted) return;
    root.classList.add("offline");
    await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}

function show(screen) {
  [code, seen] = [screen.code, screen.code ? screen.seen : null];
  storage.write({ [NAME]: JSON.stringify({ key, code }) });
  morph(root, Object.assign(document.createElement("template"), { innerHTML: screen.html }).content);
}

function send({ dataset }, typed = "") {
  const changesRoom = { join: typed, leave: "" }[dataset.do];
  taps.push(changesRoom === undefined ? { do: dataset.do, args: JSON.parse(dataset.args), typed } : { code: changesRoom });
  holding?.abort();
}

root.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.target.typed.value);
});
root.addEventListener("click", ({ target, detail }) => {
  const pressed = target.closest("button[data-do]");
  if (pressed && detail < 2) send(pressed);
});
// A phone that has slept may be holding a connection that is long dead.
document.addEventListener("visibilitychange", () => holding?.abort());
