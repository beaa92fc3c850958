// The keyboard: moving round a matrix, undo, and a presenter's clicker.
import { send } from "./channel.js";
import { commit, stopTyping } from "./inputs.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const CLICKS = { PageDown: "forward", PageUp: "back" };
const ARROW_CLICKS = { ArrowRight: "forward", ArrowDown: "forward", ArrowLeft: "back", ArrowUp: "back" };

export function watchKeys(root) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (document.querySelector("[role=dialog], [role=menu]")) return; // these have keys of their own
    const inControl = target.matches?.("input, select, textarea");
    const direction = !event.altKey && (CLICKS[key] ?? (!inControl && ARROW_CLICKS[key]));
    const clicker = direction && root.querySelector(`[data-clicker=${direction}]`);
    if (clicker) {
      event.preventDefault();
      // A check's solution may be longer than the screen, and is read to its end first.
      if (direction === "forward" && scrollOn([".telling:has(.told-answer)"])) return;
      if (!("done" in clicker.dataset)) clicker.click();
      else if (root.querySelector("[data-onward]")) root.querySelector("[data-onward]").click();
      else scrollOn([".working", ".stMain", "html"]);
    } else if (key === "Escape") root.querySelector("[data-escape]")?.click();
    else if (target.matches?.("[data-editable] :is(input, textarea)")) inMatrix(event);
    else if (key === "Enter" && target.matches?.("input")) commit();
  });
}

// Scrolls the first of these that has further to go, and returns whether any had.
function scrollOn(selectors) {
  return selectors.map((selector) => document.querySelector(selector)).some((box) => {
    const before = box?.scrollTop;
    box?.scrollBy(0, innerHeight / 2);
    return box?.scrollTop !== before;
  });
}

function inMatrix(event) {
  const { key, target } = event;
  const cell = target.closest("td, th");
  if (key === "z" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    stopTyping();
    return send({ do: "undo" });
  }
  if (key === "Enter") event.preventDefault();
  if (key === "Enter" && event.altKey) return cell.querySelector("button")?.click();
  if (!MOVES[key] || event.shiftKey) return;
  // Left and right move the caret until it reaches that end of the text.
  const staysInText = { ArrowLeft: target.selectionStart > 0, ArrowRight: target.selectionEnd < target.value.length };
  if (staysInText[key]) return;
  event.preventDefault();
  const [down, across] = MOVES[key];
  const row = cell.closest("table").rows[cell.parentNode.rowIndex + down];
  const next = row?.cells[cell.cellIndex + across]?.querySelector("input, textarea");
  commit();
  if (next) next.focus();
  else target.select();
}
