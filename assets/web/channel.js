// One message at a time goes to Python. Each names the link that its events start from, so a
// restarted server carries on where the last one stopped.
import * as line from "./line.js";
import * as storage from "./storage.js";

const RESEND_MS = 4000;
const LATE_MS = 2500;
const POLL_MS = 350;
const ADDRESS_MS = 400; // Safari throws at 100 changes of the address in 30 seconds
const HOME = new URL("../..", import.meta.url).pathname;

const here = () => new URLSearchParams(location.search).get("s") ?? "";

let component, paint, newest, flying, typed, timer, lateTimer, addressTimer, revision, warned, onLine, returning;
let queue = [];
let whenIdle = [];
let addresses = []; // the last few
let count = 0;
let link = here();
let serverLacksStorage = true;

const left = storage.unsaved.read();
// A reload asks for the address of that moment, which may move on before the page is gone.
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (left?.addresses?.slice(reloaded ? 0 : -1).includes(link)) [link, queue] = [left.link, left.events];
else if (left?.events.length) [link, queue] = [left.link, [...left.events, { do: "follow", args: [link] }]];

// While a reply is late, the page says so, as what it shows may no longer follow from its inputs.
export const isLate = () => "late" in document.documentElement.dataset;
function setLate(late) {
  clearTimeout(lateTimer);
  document.documentElement.toggleAttribute("data-late", late);
}

export const busy = () => Boolean(flying || queue.length);

const unanswered = () => [...(flying?.events ?? []), ...queue];

function noteUnsaved() {
  const events = [...unanswered(), typed].filter((event) => event && event.do !== "wait");
  if (here() !== addresses.at(-1)) addresses = [...addresses.slice(-9), here()];
  storage.unsaved.write({ addresses, link, events });
}

// An edit that is still being typed. It is not sent yet, but it must not be lost.
export function hold(event) {
  typed = event;
  noteUnsaved();
}

export function send(event) {
  const last = queue.at(-1);
  const sameControl = last?.do === event.do && JSON.stringify(last.args) === JSON.stringify(event.args);
  // A dragged slider needs only its latest position.
  if (sameControl && event.value !== undefined) queue.pop();
  queue.push(event);
  flush();
  noteUnsaved();
}

export const isWaitingOn = (event) => unanswered().some((sent) => JSON.stringify(sent) === JSON.stringify(event));

export function afterReplies(then) {
  if (busy()) whenIdle.push(then);
  else then();
}

// Each place in the course has an entry in the history.
const leftAt = new Map(); // each one's last link, which its address may not have caught up with
const placeShown = () => location.pathname.endsWith("/learn") && document.querySelector("[data-place]")?.dataset.place;
const isNewPlace = () => placeShown() && placeShown() !== history.state?.place;

// Only the course can answer this, so it waits until the course is on screen.
function returnToPlace() {
  if (!returning || !placeShown()) return;
  send(returning);
  returning = null;
}

function writeAddress() {
  const [address, place] = [new URL(location), placeShown()];
  if (place && (returning || unanswered().some((event) => event.do === "return_to_scene"))) return;
  if (link) address.searchParams.set("s", link);
  else address.searchParams.delete("s");
  // Under a prefix, relative links need the slash that Streamlit leaves off the start page.
  if (`${address.pathname}/` === HOME) address.pathname = HOME;
  try {
    // streamlit.js keeps `history.pushState` for changes of page.
    if (isNewPlace() && history.state?.place) History.prototype.pushState.call(history, { place }, "", address);
    else if (isNewPlace() || address.href !== location.href) history.replaceState(place ? { place } : history.state, "", address);
  } catch {
    addressSoon();
  }
  noteUnsaved();
}

function addressSoon() {
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    if (link !== here()) addressSoon(), writeAddress();
  }, ADDRESS_MS);
}

// The lesson comes along to another page, even by Back, so that no edit is left behind.
export function turned() {
  const { do: last, args } = flying?.events.at(-1) ?? {};
  // A page without a lesson sends no reply, so arriving there must do.
  if (last === "follow" && location.pathname === HOME + args[1]) [link, flying] = [args[0], null];
  setLate(false);
  const place = history.state?.place; // only Back and Forward lead to an entry that has one
  returning = place && { do: "return_to_scene", args: [leftAt.get(place) ?? here()] };
  setTimeout(returnToPlace); // after whatever was being typed
  writeAddress();
}

const onLesson = () => component?.parentElement.isConnected;
const catchUp = () => serverLacksStorage && onLesson() && !document.hidden && send({ do: "wait" });

addEventListener("pagehide", noteUnsaved);
addEventListener("storage", () => {
  serverLacksStorage = true; // another tab has written
  catchUp();
});
document.addEventListener("visibilitychange", catchUp);

function flush() {
  if (flying || !queue.length || !onLesson()) return;
  flying = { id: `${performance.timeOrigin}-${++count}`, link, events: queue };
  queue = [];
  lateTimer = setTimeout(() => onLesson() && setLate(true), LATE_MS);
  transmit();
}

function transmit(direct = true) {
  clearTimeout(timer);
  if (!flying || !onLesson()) return; // the next lesson asks again
  if (serverLacksStorage) [flying.stored, serverLacksStorage] = [storage.entries(), false];
  document.documentElement.dataset.busy = "";
  const message = { ...flying, revision, phone: innerWidth < 761, tab: newest.tab };
  onLine = direct && line.send(message);
  if (!onLine) component.setTriggerValue("message", message);
  // A phone that has slept may be holding a line that is long dead.
  timer = setTimeout(() => (onLine && line.close(), transmit(false)), RESEND_MS);
}

// With no id, the line has closed.
function declined(id = flying?.id) {
  if (onLine && id === flying?.id) transmit(false);
}

export function receive(latest, painter) {
  [component, paint] = [latest, painter];
  line.open(take, declined);
  take(JSON.parse(new TextDecoder().decode(component.data)));
}

function take(reply) {
  if (reply.tab === newest?.tab && reply.serial < newest.serial) return flush();
  newest = reply;
  const stranger = reply.answers === null; // this server has had no word from this tab
  serverLacksStorage ||= stranger;
  if (flying && reply.answers !== flying.id) return void ((stranger || !reply.asked) && transmit());
  if (stranger && (queue.length || ![reply.opened, reply.link].includes(link))) return send({ do: "wait" });

  clearTimeout(timer);
  setLate(false);
  ({ link, revision } = reply);
  flying = null;
  if (!storage.write(reply.store) && !warned) warned = queue.push({ do: "storage_failed" });
  if (stranger && (reply.greet || Object.keys(storage.entries()).length)) queue.push({ do: "wait" });
  // A choice made in Streamlit's own widgets comes by here, so that no older message undoes it.
  const follow = { do: "follow", args: reply.follow };
  if (reply.follow && !isWaitingOn(follow)) queue.push(follow);
  flush();
  paint(reply);
  leftAt.set(placeShown(), link);
  returnToPlace();
  if (isNewPlace() || (!addressTimer && (link !== here() || !reply.asked))) addressSoon(), writeAddress();
  noteUnsaved();
  if (busy()) return;
  if (reply.waiting || reply.live) timer = setTimeout(() => send({ do: "wait" }), POLL_MS);
  document.documentElement.toggleAttribute("data-busy", reply.waiting);
  for (const then of whenIdle.splice(0)) then();
}
