// Display glue only: Python works out every number and writes every word.
import * as channel from "./channel.js";
import "./effects.js";
import { watchHandles } from "./handles.js";
import { light, watchPointer } from "./highlight.js";
import { restoreValues, watchInputs } from "./inputs.js";
import { watchKeys } from "./keys.js";
import { morph } from "./morph.js";
import * as player from "./player.js";
import { drawPlots, redraw } from "./plots.js";
import { scrollBack } from "./streamlit.js";
import { prefersDark, setTheme, styled } from "./theme.js";

const root = document.createElement("div");
for (const watch of [watchInputs, watchKeys, watchPointer, watchHandles, player.watch]) watch(root);

const arrived = new WeakSet();
let revealed;

const themed = () => setTheme(root.firstChild?.dataset.theme);
prefersDark.addEventListener("change", () => (themed(), redraw()));

export async function receive(component) {
  await styled;
  if (root.parentNode !== component.parentElement) component.parentElement.append(root);
  channel.receive(component, paint);
}

function paint(reply) {
  const focused = document.activeElement;
  const template = document.createElement("template");
  template.innerHTML = reply.html;
  morph(root, template.content);
  themed();
  document.documentElement.classList.toggle("projector", root.firstChild.matches(".projector"));
  restoreValues(root, focused);
  player.load(root, reply.player);
  drawPlots(root, reply.figures, player.atFrame);
  bringIntoView(reply);
  scrollBack();
  light(root);
}

function bringIntoView(reply) {
  for (const element of root.querySelectorAll("[data-arrive]")) {
    if (!arrived.has(element) && reply.asked) {
      element.focus({ preventScroll: true });
      scrollToShow(element);
    }
    arrived.add(element);
  }
  const current = [...root.querySelectorAll("[data-current]")].at(-1);
  if (current?.dataset.current !== revealed) {
    if (current) scrollToShow(current);
    else for (const box of [window, root.querySelector(".working")]) box?.scrollTo(0, 0);
  }
  revealed = current?.dataset.current;
  const warning = root.querySelector(".notices .note");
  if (warning && !reply.waiting) scrollToShow(warning);
}

// scrollIntoView would also scroll a course page that has the app in a frame.
function scrollToShow(element) {
  const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(element);
  for (let box = element.parentElement; box; box = box.parentElement) {
    const frame = box.parentElement ? box.getBoundingClientRect() : { top: 0, bottom: innerHeight };
    const { top, bottom } = element.getBoundingClientRect();
    const padding = parseFloat(getComputedStyle(box).scrollPaddingTop) || 0;
    const above = top - parseFloat(scrollMarginTop) - frame.top - padding;
    const below = bottom + parseFloat(scrollMarginBottom) - frame.bottom;
    if (above < 0 && below < 0) box.scrollTop += Math.max(above, below);
    if (above > 0 && below > 0) box.scrollTop += Math.min(above, below);
  }
}
