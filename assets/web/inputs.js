// A control names its action in data-do and data-args. This sends it, with the control's value.
import { afterReplies, busy, hold, isLate, isWaitingOn, send } from "./channel.js";

const TYPING_PAUSE_MS = 700;
const SEARCH_PAUSE_MS = 80;

let typing; // the box in which the user is typing, which a reply must not overwrite
let unsent, timer;

const isText = (element) => element.matches("textarea, input:not([type]), input[type=search]");
// A control in a scene's picture changes that scene, and not the user's own calculators.
export const from = (element, event) =>
  element.closest("[data-scene]") ? { ...event, do: "in_scene", args: [event.do, event.args] } : event;
const request = (element) => from(element, { do: element.dataset.do, args: JSON.parse(element.dataset.args) });

const follow = ({ searchParams, pathname }) =>
  send({ do: "follow", args: [searchParams.get("s") ?? "", pathname.split("/").pop()] });

export function commit() {
  clearTimeout(timer);
  hold(null);
  if (unsent) send(unsent);
  unsent = null;
}

export function stopTyping() {
  commit();
  typing = null;
}

export function watchInputs(root) {
  root.addEventListener("input", ({ target }) => {
    if (!target.dataset.do) return;
    if (typing !== target) commit();
    unsent = { ...request(target), value: target.type === "checkbox" ? target.checked : target.value };
    if (!isText(target)) return stopTyping();
    typing = target;
    hold(unsent);
    clearTimeout(timer);
    timer = setTimeout(commit, "eager" in target.dataset ? SEARCH_PAUSE_MS : TYPING_PAUSE_MS);
  });
  root.addEventListener("focusout", stopTyping);
  addEventListener("popstate", stopTyping);
  root.addEventListener("focusin", ({ target }) => {
    if (target.matches(".matrix :is(input, textarea), input[type=search]")) target.select();
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    stopTyping();
    send(request(event.target));
  });
  root.addEventListener("click", (event) => {
    const pressed = event.target.closest("button[data-do], a[href^='./']");
    if (!pressed || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    stopTyping();
    if (pressed.dataset.do) {
      const again = event.detail > 1 || isWaitingOn(request(pressed));
      // More taps on a page that seems dead would all be played once it is back.
      if (!again || ("repeats" in pressed.dataset && !isLate())) send(request(pressed));
    }
    // A link is followed once the last edit has been written into it.
    else afterReplies(() => follow(new URL(pressed.href)));
  });
}

export function restoreValues(root, focused) {
  if (!focused?.isConnected && focused?.dataset.do) {
    const same = (other) => ["do", "args"].every((name) => other.dataset[name] === focused.dataset[name]);
    const twin = [...root.querySelectorAll("[data-do]")].find(same);
    const [typed, caret] = [focused.value, focused.selectionStart];
    twin?.focus({ preventScroll: true });
    if (twin && isText(twin) && twin.value !== typed && unsent) twin.value = typed;
    if (twin && isText(twin)) twin.setSelectionRange(caret, caret);
  }
  if (busy()) return;
  for (const control of root.querySelectorAll("input[data-do], textarea, select")) {
    if (control.type === "checkbox") control.checked = control.defaultChecked;
    else if (control.options) control.value = (control.querySelector("[selected]") ?? control[0])?.value;
    else if (control !== typing && control.value !== control.defaultValue) control.value = control.defaultValue;
  }
}
