// A handle is a ring on a chart, with a range input inside it for each way that it moves.
// A drag only turns pixels into axis values. The inputs snap them, and send them as any slider does.
const ARROWS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] };

let held;

const plotOf = (handle) => handle.closest("figure").querySelector(".plot");
const sliderOf = (handle, side) => handle.querySelector(`[data-axis=${side}]`);

export function placeHandles(plot) {
  const { xaxis, yaxis } = plot._fullLayout ?? {};
  const [left, top] = [plot.offsetLeft, plot.offsetTop];
  for (const handle of xaxis ? plot.parentNode.querySelectorAll(".handle") : []) {
    // The one in hand does not wait for the reply.
    const at = (side) => Number((handle === held && sliderOf(handle, side)?.value) || handle.dataset[side]);
    const place = `${left + xaxis._offset + xaxis.d2p(at("x"))}px ${top + yaxis._offset + yaxis.d2p(at("y"))}px`;
    if (handle.placed !== place || !handle.style.translate) handle.style.translate = handle.placed = place;
  }
}

function change(slider, how) {
  const before = slider.value;
  how();
  if (slider.value !== before) slider.dispatchEvent(new Event("input", { bubbles: true }));
}

function drag({ clientX, clientY }) {
  if (!held?.isConnected) return;
  const [plot, box] = [plotOf(held), plotOf(held).getBoundingClientRect()];
  const pixels = { x: clientX - box.left - held.grip.x, y: clientY - box.top - held.grip.y };
  for (const slider of held.querySelectorAll("input")) {
    const axis = plot._fullLayout[`${slider.dataset.axis}axis`];
    change(slider, () => (slider.value = axis.p2d(pixels[slider.dataset.axis] - axis._offset)));
  }
  placeHandles(plot);
}

function release() {
  const handle = held;
  held = null;
  if (handle?.isConnected) placeHandles(plotOf(handle));
}

export function watchHandles(root) {
  root.addEventListener("pointerdown", (event) => {
    held = event.target.closest(".handle");
    if (!held) return;
    const { x, y, width, height } = held.getBoundingClientRect();
    held.grip = { x: event.clientX - x - width / 2, y: event.clientY - y - height / 2 };
    held.setPointerCapture(event.pointerId);
    event.preventDefault();
    // On a projector the arrow keys stay with the clicker.
    if (held.closest(".projector")) document.activeElement?.blur();
    else held.firstChild.focus({ preventScroll: true });
  });
  root.addEventListener("pointermove", drag);
  for (const type of ["pointerup", "pointercancel"]) root.addEventListener(type, release);
  // Where a handle moves both ways, the arrow keys do too, whichever of its sliders has the focus.
  root.addEventListener("keydown", (event) => {
    const [handle, [side, way] = []] = [event.target.closest(".handle"), ARROWS[event.key]];
    const slider = handle?.children.length > 1 && side && sliderOf(handle, side);
    if (!slider) return;
    event.preventDefault();
    slider.focus({ preventScroll: true });
    change(slider, () => (way > 0 ? slider.stepUp() : slider.stepDown()));
  });
}
