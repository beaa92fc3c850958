// Only the browser knows how large a label is. One that would cover another, or a dot, steps aside.
// Faint dots are a background, which labels may cover.
const ASIDE = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const TRIES = [[0, 0], ...[0.5, 1, 1.5, 2.2, 3].flatMap((far) => ASIDE.map(([x, y]) => [x * far, y * far]))];

const boxOf = (element) => element.getBoundingClientRect();
// A line of type leaves some room above and below its letters.
const inkOf = ({ left, right, top, bottom }) => ({ left, right, top: top + 3, bottom: bottom - 3 });
const moved = ({ left, right, top, bottom }, x, y) => ({ left: left + x, right: right + x, top: top + y, bottom: bottom + y });
const overlap = (a, b, slack = 0) =>
  a.left < b.right - slack && b.left < a.right - slack && a.top < b.bottom - slack && b.top < a.bottom - slack;
const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

export function spreadLabels(plot) {
  const frame = boxOf(plot);
  const all = (selector) => [...plot.querySelectorAll(selector)];
  const taken = all(".xtick text, .ytick text, .g-xtitle text, .g-ytitle text").map(boxOf);
  const dots = all(".scatterlayer .point").filter((dot) => dot.style.opacity === "1").map(boxOf).filter(({ width }) => width > 3);
  const labels = all(".textpoint text").map((label) => {
    const [x, y] = label.aside ?? [0, 0];
    return [label, moved(inkOf(boxOf(label)), -x, -y)];
  });
  for (const [label, home] of labels.filter(([, box]) => box.right > box.left && overlap(box, frame))) {
    const line = Math.min(home.bottom - home.top, 24);
    const free = ([x, y]) => {
      const box = moved(home, x, y);
      return within(box, frame) && !taken.some((b) => overlap(box, b)) && !dots.some((b) => overlap(box, b, 3));
    };
    const aside = TRIES.map(([x, y]) => [Math.round(x * 1.5 * line), Math.round(y * line)]).find(free);
    if (aside) taken.push(moved(home, ...aside));
    // With no room anywhere near, it is left to the hover text.
    if (label.classList.contains("crowded") === Boolean(aside)) label.classList.toggle("crowded");
    if (!aside || String(aside) === String(label.aside ?? [0, 0])) continue;
    label.aside = aside;
    label.setAttribute("transform", `translate(${aside})`);
  }
}
