// One message at a time goes to Python. The address is the record of the lesson: each message
// names it, so a restarted server carries on where the last one stopped.
const RESEND_MS = 4000;
const POLL_MS = 350;

let component, flying, timer;
let queue = [];
let whenIdle = [];
let count = 0;
let query = location.search;
export let visitor;

const here = () => new URLSearchParams(location.search).get("s") ?? "";
export const busy = () => Boolean(flying || queue.length);

export function send(event) {
  const last = queue.at(-1);
  const sameControl = last?.do === event.do && String(last.args) === String(event.args);
  // A dragged slider needs only its latest position.
  if (sameControl && event.value !== undefined) queue.pop();
  queue.push(event);
  flush();
}

export function afterReplies(then) {
  if (busy()) whenIdle.push(then);
  else then();
}

export function go(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate")); // Streamlit then opens the page at the address
}

addEventListener("popstate", ({ isTrusted }) => {
  // Back and Forward change the page. The lesson comes along, so that no edit is left behind.
  if (isTrusted) history.replaceState({}, "", location.pathname + query);
  clearTimeout(timer);
  [flying, queue] = [null, []];
});

function flush() {
  if (flying || !queue.length) return;
  flying = { id: `${performance.timeOrigin}-${++count}`, link: here(), events: queue };
  queue = [];
  transmit();
}

function transmit() {
  clearTimeout(timer);
  document.documentElement.dataset.busy = "";
  component.setTriggerValue("message", flying);
  timer = setTimeout(transmit, RESEND_MS);
}

export function receive(latest, paint) {
  component = latest;
  const reply = JSON.parse(new TextDecoder().decode(component.data));
  if (reply.answers) {
    if (reply.answers !== flying?.id) return;
  } else if (flying) {
    return transmit();
  } else if (reply.opened !== here()) {
    return send({ do: "wait" }); // Streamlit remembered an older address than the one on show
  }
  clearTimeout(timer);
  flying = null;
  visitor = reply.visitor;
  query = reply.link && `?s=${reply.link}`;
  if (query !== location.search) history.replaceState({}, "", location.pathname + query);
  flush();
  paint(reply);
  if (busy()) return;
  if (reply.waiting) timer = setTimeout(() => send({ do: "wait" }), POLL_MS);
  document.documentElement.toggleAttribute("data-busy", reply.waiting);
  for (const then of whenIdle.splice(0)) then();
}
