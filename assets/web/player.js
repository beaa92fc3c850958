// Plays frames that Python has already worked out. Only a pause goes back to the server.
import { busy, send } from "./channel.js";
import { from } from "./inputs.js";
import { moveTraces } from "./plots.js";

const LONGEST_PLAY_S = 8;
const LEAST_FPS = 36;
const [SLOW_FPS, FEW_FRAMES] = [3, 25];

let root, run, playing;
let frame = 0;

const last = () => run.series.step.length - 1;

export function load(element, latest) {
  root = element;
  const [before, same] = [frame, run?.name === latest?.name];
  run = latest && { ...latest, series: { ...latest.series, ...latest.more } };
  if (!same) stop();
  if (!run) return;
  if (!same || !(playing || busy())) frame = latest.frame;
  if (root.querySelector(".player")) root.querySelector(".player").dataset.run = run.name;
  showNumbers();
  if (same && frame !== before) queueMicrotask(moveTraces);
}

export function atFrame({ meta }) {
  if (!meta || !run) return {};
  const end = meta.whole ? undefined : frame + 1;
  const values = (name) => (meta.trail ? [...run.series[name].slice(0, end), null] : run.series[name][frame]);
  return { x: meta.x.flatMap(values), y: meta.y.flatMap(values) };
}

function written(key) {
  const value = run.series[key][frame];
  if (key === "step") return value;
  if (frame === run.frame && key in run.spelt) return run.spelt[key]; // as the working has it
  const text = Math.abs(value) >= 1000 ? value.toExponential(0) : value.toFixed(2).replace("-0.00", "0.00");
  // Last zeros keep a moving number steady. At rest it does without them, as the working does.
  return (playing || text.includes("e") ? text : String(Number(text))).replace("-", "−");
}

function showNumbers() {
  const each = (selector, write) => root.querySelectorAll(selector).forEach((element) => write(element, element.dataset));
  each("[data-live]", (element, { live }) => (element.textContent = written(live)));
  each("[data-tint]", (element, { tint }) => element.style.setProperty("--value", run.series[tint][frame]));
  each("[data-shade]", (element, data) => (data.level = run.series[data.shade][frame]));
  for (const slider of root.querySelectorAll("[data-scrub]")) slider.value = frame;
  root.toggleAttribute("data-playing", Boolean(playing));
}

function show(wanted) {
  frame = Math.min(Math.max(wanted, 0), last());
  showNumbers();
  moveTraces();
}

function stop() {
  cancelAnimationFrame(playing);
  playing = null;
  root.removeAttribute("data-playing");
}

function pauseAt(wanted) {
  stop();
  show(wanted);
  send(from(root.querySelector(".player"), { do: "choose", args: ["at_step"], value: run.series.step[frame] }));
}

function play() {
  const [first, began] = [frame === last() ? 0 : frame, performance.now()];
  const slow = last() < FEW_FRAMES || root.querySelector("[data-slow]").checked;
  const speed = slow ? SLOW_FPS : Math.max(last() / LONGEST_PLAY_S, LEAST_FPS);
  const tick = () => {
    const due = first + Math.floor(((performance.now() - began) / 1000) * speed);
    if (due >= last()) return pauseAt(last());
    playing = requestAnimationFrame(tick);
    if (due !== frame) show(due);
  };
  tick();
  showNumbers();
}

export function watch(element) {
  // In the capture phase, so that a click on a number pauses before it asks for its working.
  element.addEventListener("click", ({ target }) => {
    const move = target.closest("[data-play]")?.dataset.play;
    if (move === "toggle") playing ? pauseAt(frame) : play();
    else if (move) pauseAt(frame + (move === "back" ? -1 : 1));
    else if (playing && target.closest("[data-do]")) pauseAt(frame);
  }, true);
  element.addEventListener("input", ({ target }) => {
    if ("slow" in target.dataset && playing) stop(), play();
    if ("scrub" in target.dataset) pauseAt(target.valueAsNumber);
  });
}
