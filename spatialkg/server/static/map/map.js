// A map that pans and zooms, with places and the arrows between them.

import { button, fill, h, svg } from "../dom.js";
import { Crowd } from "./crowd.js";
import { listen } from "./gestures.js";
import { mainlandOf, paint } from "./ground.js";
import { bounds, metresPerUnit, nearest, pathOf, project, strokes } from "./projection.js";

const CLOSEST = 40_000;
const CLOSEST_FIT = 160;
const MARGIN = 55;
const LETTER = 6.8;
const INSET = 24;
const DOT = 6;
const BUTTONS = { width: 46, height: 116 };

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
    listen(this.element, {
      pan: (right, down) => this.#pan(right, down),
      zoom: (factor, right, down) => this.#zoom(factor, right, down),
      fit: () => this.fit(),
    });
    new ResizeObserver(() => this.#resize()).observe(this.element);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#move({}));
  }

  /**
   * Show places { key, name, note, lat, lon, uncertainty_m, gazref, outline }, the first with the best claim
   * to a label, and arrows { key, from, to, label, kind } between their keys. `note` is written on the map.
   */
  show(places, arrows = [], { fit = true, note } = {}) {
    this.#places = places.map((place) => this.#marker(place)).filter(Boolean);
    const byKey = new Map(this.#places.map((place) => [place.key, place]));
    this.#arrows = arrows
      .map((arrow) => ({ ...arrow, from: byKey.get(arrow.from), to: byKey.get(arrow.to) }))
      .filter(({ from, to }) => from && to && from !== to)
      .map((arrow) => this.#arrow(arrow));
    const beneath = this.#places.flatMap(({ halo, tether }) => [halo, tether]);
    fill(
      this.#overlay,
      beneath,
      [...this.#arrows, ...this.#places.toReversed()].map(({ element }) => element),
    );
    const unplaced = places.length - this.#places.length;
    fill(
      this.#note,
      [note, unplaced > 0 && `${unplaced.toLocaleString("en")} without a position`].filter(Boolean).join(" · "),
    );
    if (fit) this.fit();
    else this.#move({});
  }

  /** Highlight places and arrows, and raise the first such place and bring it into view. */
  choose(...keys) {
    this.#chosen = new Set(keys);
    const place = this.#places.find(({ key }) => this.#chosen.has(key));
    const hidden = place && this.#view.width && !this.#isClear(this.#pixel(place.point), INSET);
    if (place) this.#overlay.append(place.element);
    if (hidden) this.#fitted = false;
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
    const others = svg("text.others", { y: 3 });
    const element = svg(
      place.uncertainty_m ? "g.marker.rough" : "g.marker",
      { onclick: () => (others.textContent ? this.#approach(point) : this.#onpick(place.key)) },
      svg("title", place.description ?? place.name),
      note && svg("circle.visited", { r: 8.5 }),
      svg("circle.dot", { r: 5 }),
      label,
      note,
      others,
    );
    const shape = lines.length ? { path: pathOf(lines), closed: place.outline.type.includes("Polygon") } : {};
    const parts = { halo, others, tether: svg("path.tether"), texts: [label, note] };
    return { ...place, ...shape, point, extent: [point, ...extent], element, ...parts };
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

  #inView([x, y], inset = 0) {
    return x >= inset && y >= inset && x <= this.#view.width - inset && y <= this.#view.height - inset;
  }

  /** Whether a pixel is in view, and not under the buttons. */
  #isClear([x, y], inset) {
    return this.#inView([x, y], inset) && (x < this.#view.width - BUTTONS.width || y > BUTTONS.height);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    this.#move({ width, height });
    if (this.#fitted) this.fit();
  }

  /** Zoom in on a cluster. */
  #approach([x, y]) {
    this.#fitted = false;
    this.#move({ x, y, scale: this.#view.scale * 4 });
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
    const visible = this.#places.filter(({ point }) => this.#inView(this.#pixel(point)));
    const crowd = new Crowd(visible.length, this.#view.scale / CLOSEST, (pixel) => this.#isClear(pixel, DOT));
    const seats = new Map(visible.map((place) => [place, crowd.seat(this.#pixel(place.point))]));
    const taken = [...seats.values()].filter(Boolean).map(({ x, y }) => [x - DOT, y - DOT, 2 * DOT, 2 * DOT]);
    const claim = (left, top, width, height) => {
      const free = taken.every(([l, t, w, h]) => left > l + w || l > left + width || top > t + h || t > top + height);
      return free && left >= 0 && left + width <= this.#view.width && taken.push([left, top, width, height]) > 0;
    };
    const chosenFirst = (a, b) => this.#chosen.has(b.key) - this.#chosen.has(a.key);
    for (const place of this.#places.toSorted(chosenFirst)) this.#drawPlace(place, seats.get(place), claim);
    for (const arrow of this.#arrows) this.#drawArrow(arrow, claim);
  }

  /** Without a `seat` it is out of view, or counted in a cluster; but the chosen place is always drawn. */
  #drawPlace({ key, name, note, point, uncertainty_m, element, halo, others, tether, texts }, seat, claim) {
    const [trueX, trueY] = this.#pixel(point);
    const { x, y, more } = seat ?? { x: trueX, y: trueY };
    const chosen = this.#chosen.has(key);
    element.setAttribute("transform", `translate(${x.toFixed(1)} ${y.toFixed(1)})`);
    element.setAttribute("display", seat || chosen ? "inline" : "none");
    element.classList.toggle("chosen", chosen);
    element.classList.toggle("cluster", more > 0 && !chosen);
    others.textContent = more > 0 && !chosen ? more + 1 : "";
    tether.setAttribute("d", x === trueX && y === trueY ? "" : `M${trueX} ${trueY}L${x} ${y}`);
    halo?.setAttribute("transform", `translate(${trueX} ${trueY})`);
    halo?.setAttribute("r", (uncertainty_m / metresPerUnit(point[1])) * this.#view.scale);
    halo?.classList.toggle("chosen", chosen);
    const sideFor = (...lines) => {
      const width = Math.max(...lines.map(({ length }) => length)) * LETTER;
      return (
        (seat || chosen) &&
        [1, -1].find((side) => claim(side > 0 ? x + 11 : x - 11 - width, y - 7, width, 14 * lines.length))
      );
    };
    const noted = note && sideFor(name, note);
    const side = noted || sideFor(name) || (chosen && (x < this.#view.width / 2 ? 1 : -1));
    for (const [line, text] of texts.entries()) {
      text?.setAttribute("display", (line ? noted : side) ? "inline" : "none");
      text?.setAttribute("x", side > 0 ? 11 : -11);
      text?.setAttribute("text-anchor", side > 0 ? "start" : "end");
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
}
