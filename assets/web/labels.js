// Only the browser knows how large a label is. One that would cover another, or a dot, steps aside,
// with a thread back to its own dot. Faint dots are a background, which labels may cover.
const WAYS = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1], [0.5, -1], [-0.5, -1], [0.5, 1], [-0.5, 1]];
const STEPS = [0, 0.6, 1.2, 2, 3, 4.2]; // in lines of type
const ROOM_EACH = 60; // in square lines of type: "spare" names are shown only while all have this much

const boxOf = (element) => element.getBoundingClientRect();
const grown = ({ left, right, top, bottom }, x, y = x) => ({ left: left - x, right: right + x, top: top - y, bottom: bottom + y });
const moved = ({ left, right, top, bottom }, x, y) => ({ left: left + x, right: right + x, top: top + y, bottom: bottom + y });
const middle = ({ left, right, top, bottom }) => [(left + right) / 2, (top + bottom) / 2];
const spot = ([x, y]) => ({ left: x, right: x, top: y, bottom: y });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
const between = (value, low, high) => Math.min(Math.max(value, low), high);

// All is measured before anything is moved, so that the browser lays the page out once.
function measured(plot, trace) {
  const solid = [...trace.querySelectorAll(".point")].filter((dot) => dot.style.opacity === "1");
  const dots = solid.map((element) => ({ element, box: boxOf(element) })).filter(({ box }) => box.width > 3);
  const spare = plot.data[trace.__data__[0].trace.index]?.legendgroup === "spare";
  const labels = [...trace.querySelectorAll(".textpoint text")].map((text) => {
    const [x, y] = text.aside ?? [0, 0];
    const dot = dots.find(({ element }) => element.__data__.i === text.__data__.i);
    // Names need air between them. A column of values, with no dots, may stand as close as its ink.
    const box = dot ? boxOf(text) : grown(boxOf(text), -2, -3);
    return { text, dot, spare, home: moved(box, -x, -y), toScreen: text.parentNode.getScreenCTM() };
  });
  return { labels, dots: spare ? [] : dots };
}

// Where it might go, the nearest first: round its dot, or with none, round where Python put it.
function* places({ home, dot, spare }) {
  yield { aside: [0, 0] };
  const [width, height] = [home.right - home.left, home.bottom - home.top];
  const [from, to] = [middle(home), middle(dot?.box ?? home)];
  const clear = dot ? [(width + dot.box.width) / 2 + 2, (height + dot.box.height) / 2] : [0, 0];
  for (const steps of spare ? [0] : STEPS) {
    const far = steps * Math.min(height, 20);
    for (const way of WAYS) {
      const aside = way.map((sign, k) => Math.round(to[k] - from[k] + sign * (clear[k] + far)));
      const box = moved(home, ...aside);
      const end = [between(to[0], box.left, box.right), between(to[1], box.top, box.bottom)];
      yield { aside, thread: dot && steps > 0 && [to, end] };
    }
  }
}

const along = ([from, to]) => [0.2, 0.4, 0.6, 0.8, 1].map((part) => spot(from.map((at, k) => at + part * (to[k] - at))));

function put({ text, dot, spare, toScreen }, place) {
  // With no room anywhere near, it is left to the hover text.
  for (const element of [text, spare && dot?.element]) element && element.classList.toggle("crowded", !place);
  text.parentNode.querySelector(".thread")?.remove();
  if (!place) return;
  if (String(place.aside) !== String(text.aside ?? [0, 0])) text.setAttribute("transform", `translate(${place.aside})`);
  text.aside = place.aside;
  if (!place.thread) return;
  const ends = place.thread.map(([x, y]) => [x - toScreen.e, y - toScreen.f]);
  const thread = Object.assign(document.createElementNS(text.namespaceURI, "polyline"), { classList: "thread" });
  thread.setAttribute("points", ends.join(" "));
  thread.style.stroke = text.style.fill;
  text.before(thread);
}

export function spreadLabels(plot) {
  const frame = boxOf(plot);
  const all = (selector) => [...plot.querySelectorAll(selector)];
  const taken = all(".xtick text, .ytick text, .g-xtitle text, .g-ytitle text").map(boxOf);
  const traces = all(".scatterlayer .trace").map((trace) => measured(plot, trace));
  const dots = traces.flatMap((trace) => trace.dots).map(({ box }) => grown(box, -3));
  const threads = [];
  let room = frame.width * frame.height;
  for (const label of traces.flatMap((trace) => trace.labels)) {
    const { home, dot, spare } = label;
    if (home.right === home.left || !overlap(home, frame)) continue;
    const hits = (box, others) => others.some((other) => overlap(box, other));
    const isFree = ({ aside }) => {
      const box = moved(home, ...aside);
      const ink = dot ? grown(box, 0, -2) : grown(box, 2, 0);
      if (!within(ink, frame) || hits(grown(box, spare ? 10 : 4, spare ? 3 : 0), taken)) return false;
      return !hits(ink, dots) && !hits(ink, threads) && !(spare && dot && hits(grown(dot.box, 5), taken));
    };
    // A name must not seem to be another dot's, nor its thread another name's.
    const others = dots.filter((box) => !dot || !within(box, dot.box));
    const isPlain = ({ aside, thread }) =>
      thread ? !along(thread).some((point) => hits(point, taken)) : !dot || !hits(grown(moved(home, ...aside), 7, 4), others);
    const near = room > 0 || !spare ? [...places(label)] : [];
    const place = near.find((one) => isFree(one) && isPlain(one)) ?? near.find(isFree);
    put(label, place);
    if (!place) continue;
    room -= ROOM_EACH * (home.bottom - home.top) ** 2;
    taken.push(moved(home, ...place.aside));
    if (place.thread) threads.push(...along(place.thread));
    if (spare && dot) dots.push(dot.box);
  }
}
