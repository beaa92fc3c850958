// Steps and numbers list their cells in data-cells, and each cell has its name in data-cell.
const SOURCES = "[data-cells], [data-cell]";
let pointed;

export function watchPointer(root) {
  const point = (element) => {
    if (element === pointed) return;
    pointed = element;
    light(root);
  };
  root.addEventListener("pointerover", ({ target }) => point(target.closest(SOURCES)));
  root.addEventListener("pointerleave", () => point(null));
  root.addEventListener("focusin", ({ target }) => {
    if (!target.contains(pointed ?? null)) point(target.closest(SOURCES));
  });
}

export function light(root) {
  for (const element of root.querySelectorAll(".lit")) element.classList.remove("lit");
  const current = root.querySelector("[data-current]");
  // On a projector the step just revealed wins, unless the pointer really is on something else.
  const usable = pointed?.isConnected && (!current || pointed.matches(":hover"));
  const source = usable ? pointed : current;
  if (!source) return;
  const { cell, cells } = source.dataset;
  const selectors = cell
    ? [`[data-cell="${cell}"]`, `.own[data-cells~="${cell}"]`, `.step[data-cells~="${cell}"]`]
    : cells.split(" ").map((name) => `[data-cell="${name}"]`);
  for (const element of [source, ...root.querySelectorAll(selectors.join())]) element.classList.add("lit");
}
