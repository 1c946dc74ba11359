// What lies under the markers: land, water, borders, countries' names and the outlines of places.

import { metresPerUnit, nearest, pathOf, strokes } from "./projection.js";

const NAMED_WIDTH = 70;
const SCALE_BAR = 90;
const FINE_SCALE = 8;

let countries = [];
let lakes = [];

/** Take the base map for all the maps of the page. */
export function useBaseMap(base) {
  countries = base.countries.map(({ name, gazref, coarse, fine }) => {
    const mainland = strokes(coarse)
      .map(measured)
      .reduce((a, b) => (b.area > a.area ? b : a));
    return { name, gazref, mainland, coarse: drawable(coarse), fine: drawable(fine ?? coarse) };
  });
  lakes = base.lakes.map(drawable);
}

function drawable(geometry) {
  const rings = strokes(geometry);
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const [x, y] of rings.flat()) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return { path: pathOf(rings), ...box };
}

/** The ring round the largest part of the country with this gazref, if it is one. */
export function mainlandOf(gazref) {
  return countries.find((country) => country.gazref === gazref)?.mainland.ring;
}

/** A ring's area and centroid, by the shoelace formula. */
function measured(ring) {
  let [twice, x, y] = [0, 0, 0];
  for (let i = 1; i < ring.length; i++) {
    const [[ax, ay], [bx, by]] = [ring[i - 1], ring[i]];
    const cross = ax * by - bx * ay;
    [twice, x, y] = [twice + cross, x + (ax + bx) * cross, y + (ay + by) * cross];
  }
  return { ring, area: Math.abs(twice) / 2, centre: [x / (3 * twice), y / (3 * twice)] };
}

/** Paint a canvas for a view { x, y, scale, width, height }, with the places' countries and outlines. */
export function paint(canvas, view, places) {
  const { x, y, scale, width, height } = view;
  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const ratio = devicePixelRatio;
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  const pen = canvas.getContext("2d");
  const marked = new Set(places.map((place) => place.gazref));
  const draw = (path, inside, edge, thickness) => {
    Object.assign(pen, { fillStyle: inside, strokeStyle: edge, lineWidth: thickness / scale, lineJoin: "round" });
    if (inside) pen.fill(path, "evenodd");
    pen.stroke(path);
  };
  const [land, markedLand, water] = ["land", "marked-land", "water"].map(colour);
  const [border, wash, edge] = ["border", "wash", "place"].map(colour);
  for (const shift of [-360, 0, 360].filter((each) => Math.abs(x - each) < 180 + width / scale / 2)) {
    const [left, top] = [width / 2 - (x - shift) * scale, height / 2 - y * scale];
    pen.setTransform(scale * ratio, 0, 0, scale * ratio, left * ratio, top * ratio);
    const seen = (box) =>
      left + box.right * scale > 0 &&
      left + box.left * scale < width &&
      top + box.bottom * scale > 0 &&
      top + box.top * scale < height;
    const detail = scale < FINE_SCALE ? "coarse" : "fine";
    const shown = countries.filter((country) => seen(country[detail]));
    // Each country is generalised by itself, so a broad edge first closes the gaps between neighbours.
    for (const country of shown) draw(country[detail].path, null, land, 3);
    for (const country of shown)
      draw(country[detail].path, marked.has(country.gazref) ? markedLand : land, border, 0.8);
    for (const lake of detail === "fine" ? lakes.filter(seen) : []) draw(lake.path, water, water, 0.5);
    for (const { path, closed } of places) if (path) draw(path, closed && wash, edge, 1);
  }
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  Object.assign(pen, { font: `11px ${style.fontFamily}`, fillStyle: colour("map-text"), textAlign: "center" });
  for (const { name, gazref, mainland } of countries) {
    const room = Math.sqrt(mainland.area) * scale;
    if (marked.has(gazref) || room < Math.max(NAMED_WIDTH, name.length * 8)) continue;
    const [cx, cy] = mainland.centre;
    pen.fillText(name.toUpperCase(), width / 2 + (nearest(cx, x) - x) * scale, height / 2 + (cy - y) * scale);
  }
  scaleBar(pen, metresPerUnit(y) / scale, height);
}

function scaleBar(pen, metresPerPixel, height) {
  const most = metresPerPixel * SCALE_BAR;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * [5, 2, 1].find((step) => step * power <= most);
  pen.textAlign = "left";
  pen.fillRect(12, height - 12, metres / metresPerPixel, 2);
  pen.fillText(metres < 1000 ? `${metres} m` : `${(metres / 1000).toLocaleString("en")} km`, 12, height - 17);
}
