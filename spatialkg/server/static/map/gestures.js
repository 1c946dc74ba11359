// The wheel, drags, pinches and keys that move a map.

const DRAG = 3;
const KEY_STEP = 80;
const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Call `pan(right, down)`, `zoom(factor, right, down)` about a point seen from the centre, and `fit()`. */
export function listen(element, { pan, zoom, fit }) {
  const fromCentre = (event) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [event.clientX - left - width / 2, event.clientY - top - height / 2];
  };
  const onwheel = (event) => {
    event.preventDefault();
    zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), ...fromCentre(event));
  };
  element.addEventListener("wheel", onwheel, { passive: false });
  element.addEventListener("dblclick", (event) => event.target.matches("svg") && zoom(2, ...fromCentre(event)));

  const pressed = new Map();
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pressed.clear();
    pressed.set(event.pointerId, event);
  });
  for (const end of ["pointerup", "pointercancel"])
    element.addEventListener(end, (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last || !event.buttons) return;
    // Capturing the pointer at once would take clicks away from the markers.
    if (!element.hasPointerCapture(event.pointerId) && apart(event, last) < DRAG) return;
    element.setPointerCapture(event.pointerId);
    const other = [...pressed.values()].find((each) => each !== last);
    if (other) zoom(apart(event, other) / Math.max(apart(last, other), 1), ...fromCentre(other));
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
    pressed.set(event.pointerId, event);
  });

  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEYS) pan(...KEYS[event.key].map((sign) => sign * KEY_STEP));
    else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 0.5 : 2);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  });
}

function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
