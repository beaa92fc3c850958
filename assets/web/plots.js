// Hands Python's figures to Plotly, in the colours and type size of the current theme.
import { send } from "./channel.js";
import { placeHandles } from "./handles.js";
import { spreadLabels } from "./labels.js";

const CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };
const RETRY_MS = 2000;
const PLAIN_TYPE_PX = 13; // the type size for which Python gives the sizes of dots, lines and margins

let library, latest;
const drawn = new WeakMap();
const plots = new Set();
const onScreen = new WeakSet();

function download() {
  const src = new URL("plotly.js", import.meta.url);
  const onerror = () => (library.remove(), setTimeout(download, RETRY_MS));
  library = Object.assign(document.createElement("script"), { src, onload: redraw, onerror });
  document.head.append(library);
}

// A plot that is out of sight waits until it is about to be seen.
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) onScreen[isIntersecting ? "add" : "delete"](target);
  redraw();
}, { rootMargin: "40px" });
const sizes = new ResizeObserver(redraw);
// However Plotly comes to draw, the handles and labels are put right in the same frame.
const DRAWING = { subtree: true, childList: true, attributeFilter: ["d", "x", "y"] };
const drawings = new MutationObserver((changes) => {
  for (const plot of new Set(changes.map(({ target }) => target.closest(".plot")))) {
    if (plot?.isConnected) placeHandles(plot), spreadLabels(plot);
  }
  drawings.takeRecords(); // of the labels' own threads
});

export function drawPlots(root, figures, atFrame) {
  latest = { figures, atFrame };
  for (const plot of plots) {
    if (root.contains(plot)) continue; // a reply can come while the root is off the page
    for (const observer of [sight, sizes]) observer.unobserve(plot);
    window.Plotly?.purge(plot);
    plots.delete(plot);
  }
  for (const plot of root.querySelectorAll("[data-figure]")) {
    if (!plots.has(plot)) for (const observer of [sight, sizes, drawings]) observer.observe(plot, DRAWING);
    plots.add(plot);
  }
  redraw();
}

export function redraw() {
  if (!plots.size) return;
  if (!window.Plotly) return void (library || download());
  // Measure everything before drawing anything, so that the browser lays the page out once.
  const wanted = visible().map((plot) => [plot, themed(plot)]);
  for (const [plot] of wanted) placeHandles(plot);
  for (const [plot, text] of wanted) {
    const before = drawn.get(plot);
    if (before === text) continue;
    drawn.set(plot, text);
    const { data, layout } = JSON.parse(text);
    const traces = data.map((trace) => ({ ...trace, ...latest.atFrame(trace) }));
    const steady = layout.xaxis.range && layout.yaxis.range && data.every(({ type }) => type === "scatter");
    if (steady && before && frameOf(before) === frameOf(text)) move(plot, traces);
    else Plotly.react(plot, traces, layout, CONFIG).then(layout.meta && listen);
  }
}

// A figure's `meta` names the settings that a click on a dot, and a drag of the whole plot, change.
// A scene's text is about the picture as it is, so there they change nothing.
function listen(plot) {
  const { pick, pan } = plot.layout.meta;
  const change = (name, value) => plot.closest("[data-scene]") || send({ do: "apply", args: [{ [name]: value }] });
  for (const event of ["plotly_click", "plotly_relayout"]) plot.removeAllListeners(event);
  plot.on("plotly_click", ({ points }) => change(pick, points[0].customdata));
  plot.on("plotly_relayout", () => change(pan, [...plot.layout.xaxis.range, ...plot.layout.yaxis.range]));
}

// A figure without its points. While that stays the same, moving them is enough, and far quicker.
const POINTS = new Set(["run", "x", "y", "text", "hovertext", "textposition", "size"]);
function frameOf(text) {
  const { data, layout } = JSON.parse(text);
  return JSON.stringify(layout) + JSON.stringify(data, (key, value) => (POINTS.has(key) ? 0 : value));
}

// Traces under the first that differs are not drawn again, such as a map's hundreds of dots.
// All above it are, or Plotly would change their order.
function move(plot, wanted) {
  const differs = (n) => JSON.stringify({ ...plot.data[n], ...wanted[n] }) !== JSON.stringify(plot.data[n]);
  const first = [...wanted.keys()].findIndex(differs);
  const [traces, data] = [[...wanted.keys()].slice(first), wanted.slice(first)];
  const now = { mode: "immediate", frame: { duration: 0, redraw: false }, transition: { duration: 0 } };
  if (first >= 0) Plotly.animate(plot, { traces, data }, now).catch(() => {}); // a newer frame cancels this one
}

const visible = () => [...plots].filter((plot) => onScreen.has(plot) && plot.clientWidth);

function themed(plot) {
  const style = getComputedStyle(plot);
  const font = { family: style.fontFamily, size: parseFloat(style.fontSize), color: style.color };
  const { data, layout } = latest.figures[plot.dataset.figure];
  for (const axis of [layout.xaxis, layout.yaxis]) axis.title.font = { size: font.size };
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const run = plot.closest(".lab").querySelector(".player")?.dataset.run;
  const zoomed = (value) => value?.map?.(zoomed) ?? (value * font.size) / PLAIN_TYPE_PX;
  const margin = Object.fromEntries(Object.entries(layout.margin).map(([side, room]) => [side, zoomed(room)]));
  const traces = data.map(({ marker, line, textfont, ...rest }) => ({
    ...rest,
    marker: marker?.size ? { ...marker, size: zoomed(marker.size) } : marker,
    line: line && { ...line, width: zoomed(line.width) },
    textfont: textfont && { ...textfont, size: zoomed(textfont.size) },
  }));
  const text = JSON.stringify({ run, data: traces, layout: { ...layout, ...size, font, margin } });
  return text.replace(/var\((--[\w-]+)\)/g, (_, name) => style.getPropertyValue(name));
}

// Moves the traces that follow the player, without a full redraw.
export function moveTraces() {
  for (const plot of plots) {
    if (!plot.data?.some((trace) => trace.meta)) continue;
    if (!onScreen.has(plot)) {
      drawn.delete(plot);
      continue;
    }
    move(plot, plot.data.map(latest.atFrame));
  }
}
