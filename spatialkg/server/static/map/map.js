// A map that pans and zooms, with places and the arrows between them.

import { button, fill, h, svg } from "../dom.js";
import { mainlandOf, paint } from "./ground.js";
import { bounds, metresPerUnit, nearest, pathOf, project, strokes } from "./projection.js";

const CLOSEST = 40_000;
const CLOSEST_FIT = 160;
const MARGIN = 55;
const LETTER = 6.8;
const DRAG = 3;
const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class MapView {
  #canvas = h("canvas");
  #overlay = svg("svg");
  #note = h("p.map-note");
  #view = { x: 10, y: -20, scale: 1, width: 0, height: 0 };
  #places = [];
  #arrows = [];
  #chosen = new Set();
  #fitted = true;
  #frame = 0;
  #onpick;

  /** `onpick(key)` is called when the user picks a place or an arrow. */
  constructor(onpick = () => {}) {
    this.#onpick = onpick;
    this.element = h(
      "div.map",
      { tabindex: 0, role: "group", "aria-label": "Map. Arrow keys pan, plus and minus zoom, and 0 shows all." },
      this.#canvas,
      this.#overlay,
      h(
        "div.map-buttons",
        button("+", () => this.#zoom(2), { "aria-label": "Zoom in" }),
        button("−", () => this.#zoom(0.5), { "aria-label": "Zoom out" }),
        button("⌂", () => this.fit(), { "aria-label": "Show all", title: "Show all" }),
      ),
      this.#note,
      h("p.map-credit", "Natural Earth · GeoNames"),
    );
    this.#listen();
  }

  /**
   * Show places { key, name, note, lat, lon, uncertainty_m, gazref, outline }, the first with the best claim
   * to a label, and arrows { key, from, to, label, kind } between their keys.
   */
  show(places, arrows = [], { fit = true } = {}) {
    this.#places = places.map((place) => this.#marker(place)).filter(Boolean);
    const byKey = new Map(this.#places.map((place) => [place.key, place]));
    this.#arrows = arrows
      .map((arrow) => ({ ...arrow, from: byKey.get(arrow.from), to: byKey.get(arrow.to) }))
      .filter(({ from, to }) => from && to && from !== to)
      .map((arrow) => this.#arrow(arrow));
    fill(this.#overlay, [...this.#arrows, ...this.#places.toReversed()].map(({ element }) => element));
    const unplaced = places.length - this.#places.length;
    fill(this.#note, unplaced > 0 && `${unplaced.toLocaleString("en")} without a position`);
    if (fit) this.fit();
    else this.#move({});
  }

  /** Highlight places and arrows, and bring the first such place into view. */
  choose(...keys) {
    this.#chosen = new Set(keys);
    const place = this.#places.find(({ key }) => this.#chosen.has(key));
    const hidden = place && this.#view.width && !this.#inView(this.#pixel(place.point));
    this.#move(hidden ? { x: place.point[0], y: place.point[1] } : {});
  }

  /** Show everything, and go on doing so as the map is resized, until the user moves it. */
  fit() {
    const points = this.#places.flatMap((place) => place.extent);
    const world = { left: -170, right: 190, top: -100, bottom: 65 };
    const { left, right, top, bottom } = points.length ? bounds(points) : world;
    const [width, height] = [this.#view.width, this.#view.height].map((size) => Math.max(size - 2 * MARGIN, 1));
    const scale = Math.min(width / (right - left), height / (bottom - top), points.length > 1 ? CLOSEST_FIT : 60);
    this.#move({ x: (left + right) / 2, y: (top + bottom) / 2, scale });
    this.#fitted = true;
  }

  #marker(place) {
    const lines = place.outline ? strokes(place.outline) : [];
    const extent = [...(mainlandOf(place.gazref) ?? lines.flat())];
    const pointless = place.lat == null || place.lon == null;
    if (pointless && !extent.length) return null;
    const box = pointless && bounds(extent);
    const point = box ? [(box.left + box.right) / 2, (box.top + box.bottom) / 2] : project([place.lon, place.lat]);
    const halo = place.uncertainty_m ? svg("circle.halo") : null;
    const label = svg("text", { y: 4 }, place.name);
    const note = place.note ? svg("text.note", { y: 18 }, place.note) : null;
    const element = svg(
      place.uncertainty_m ? "g.marker.rough" : "g.marker",
      { onclick: () => this.#onpick(place.key) },
      svg("title", place.description ?? place.name),
      halo,
      note && svg("circle.visited", { r: 8.5 }),
      svg("circle.dot", { r: 5 }),
      label,
      note,
    );
    const shape = lines.length ? { path: pathOf(lines), closed: place.outline.type.includes("Polygon") } : {};
    return { ...place, ...shape, point, extent: [point, ...extent], element, halo, texts: [label, note] };
  }

  #arrow(arrow) {
    const [line, head, text] = [svg("path.line"), svg("path.head"), svg("text", arrow.label)];
    const element = svg(`g.arrow.${arrow.kind}`, { onclick: () => this.#onpick(arrow.key) }, line, head, text);
    return { ...arrow, element, line, head, text };
  }

  #pixel([x, y]) {
    const view = this.#view;
    return [view.width / 2 + (nearest(x, view.x) - view.x) * view.scale, view.height / 2 + (y - view.y) * view.scale];
  }

  #inView([x, y]) {
    return x >= 0 && y >= 0 && x <= this.#view.width && y <= this.#view.height;
  }

  #move(change) {
    const view = Object.assign(this.#view, change);
    view.scale = Math.min(CLOSEST, Math.max(view.scale, view.width / 360, 0.5));
    view.x = nearest(view.x, 0);
    view.y = Math.max(-170, Math.min(170, view.y));
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #pan(right, down) {
    const { x, y, scale } = this.#view;
    this.#fitted = false;
    this.#move({ x: x - right / scale, y: y - down / scale });
  }

  /** Zoom about a point, given in pixels from the centre. */
  #zoom(factor, right = 0, down = 0) {
    this.#pan(-right, -down);
    this.#move({ scale: this.#view.scale * factor });
    this.#pan(right, down);
  }

  #draw() {
    this.#frame = 0;
    if (!this.#view.width) return;
    paint(this.#canvas, this.#view, this.#places);
    const taken = [];
    const claim = (left, top, width, height) => {
      const free = taken.every(([l, t, w, h]) => left > l + w || l > left + width || top > t + h || t > top + height);
      return free && left >= 0 && left + width <= this.#view.width && taken.push([left, top, width, height]) > 0;
    };
    const chosenFirst = (a, b) => this.#chosen.has(b.key) - this.#chosen.has(a.key);
    for (const place of this.#places.toSorted(chosenFirst)) this.#drawPlace(place, claim);
    for (const arrow of this.#arrows) this.#drawArrow(arrow, claim);
  }

  #drawPlace({ key, name, note, point, uncertainty_m, element, halo, texts }, claim) {
    const [x, y] = this.#pixel(point);
    element.setAttribute("transform", `translate(${x.toFixed(1)} ${y.toFixed(1)})`);
    element.classList.toggle("chosen", this.#chosen.has(key));
    halo?.setAttribute("r", (uncertainty_m / metresPerUnit(point[1])) * this.#view.scale);
    const [width, height] = [Math.max(name.length, note?.length ?? 0) * LETTER, note ? 28 : 14];
    const fits = (side) => claim(side > 0 ? x + 11 : x - 11 - width, y - 7, width, height);
    const side = this.#inView([x, y]) && [1, -1].find(fits);
    for (const text of texts.filter(Boolean)) {
      text.setAttribute("display", side ? "inline" : "none");
      text.setAttribute("x", side > 0 ? 11 : -11);
      text.setAttribute("text-anchor", side > 0 ? "start" : "end");
    }
  }

  #drawArrow({ key, from, to, label = "", element, line, head, text }, claim) {
    const [[ax, ay], [, by]] = [this.#pixel(from.point), this.#pixel(to.point)];
    const bx = ax + nearest(to.point[0] - from.point[0], 0) * this.#view.scale; // The short way round the world.
    // Each bends to its left, so that the way there and the way back are both seen.
    const [cx, cy] = [(ax + bx) / 2 + (by - ay) / 6, (ay + by) / 2 - (bx - ax) / 6];
    const degrees = (Math.atan2(by - cy, bx - cx) * 180) / Math.PI;
    const [x, y] = [(ax + bx) / 4 + cx / 2, (ay + by) / 4 + cy / 2];
    const long = Math.hypot(bx - ax, by - ay) > 24;
    const width = label.length * LETTER;
    element.classList.toggle("chosen", this.#chosen.has(key));
    line.setAttribute("d", `M${ax} ${ay}Q${cx} ${cy} ${bx} ${by}`);
    head.setAttribute("d", long ? "M-7 0l-9 -4v8z" : "");
    head.setAttribute("transform", `translate(${bx} ${by}) rotate(${degrees})`);
    text.setAttribute("transform", `translate(${x} ${y + 4})`);
    text.setAttribute("display", long && width && claim(x - width / 2, y - 7, width, 14) ? "inline" : "none");
  }

  #listen() {
    const { element } = this;
    const fromCentre = (event) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return [event.clientX - left - width / 2, event.clientY - top - height / 2];
    };
    new ResizeObserver(() => {
      if (!element.clientWidth) return;
      this.#move({ width: element.clientWidth, height: element.clientHeight });
      if (this.#fitted) this.fit();
    }).observe(element);
    const onwheel = (event) => {
      event.preventDefault();
      this.#zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), ...fromCentre(event));
    };
    element.addEventListener("wheel", onwheel, { passive: false });
    this.#overlay.addEventListener("dblclick", (event) => this.#zoom(2, ...fromCentre(event)));
    let last = null;
    element.addEventListener("pointerdown", (event) => (last = event));
    element.addEventListener("pointermove", (event) => {
      if (!event.buttons) last = null;
      if (last?.pointerId !== event.pointerId) return;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      // Capturing the pointer at once would take clicks away from the markers.
      if (!element.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < DRAG) return;
      element.setPointerCapture(event.pointerId);
      this.#pan(right, down);
      last = event;
    });
    element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in KEYS) this.#pan(...KEYS[event.key].map((sign) => sign * 80));
      else if ("+=-".includes(event.key)) this.#zoom(event.key === "-" ? 0.5 : 2);
      else if (event.key === "0") this.fit();
      else return;
      event.preventDefault();
    });
  }
}
