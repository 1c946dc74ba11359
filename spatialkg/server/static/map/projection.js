// The Mercator plane, in which a unit is a degree of longitude and y grows southward.

const RADIANS = Math.PI / 180;
const POLAR = 85;
const METRES_PER_DEGREE = 111_320;

export function project([lon, lat]) {
  const clamped = Math.max(-POLAR, Math.min(POLAR, lat));
  return [lon, -Math.asinh(Math.tan(clamped * RADIANS)) / RADIANS];
}

/** The metres on the ground that one unit covers at `y`. */
export function metresPerUnit(y) {
  return METRES_PER_DEGREE / Math.cosh(y * RADIANS);
}

/** The copy of `x`, on the repeating world, that is nearest to `centre`. */
export function nearest(x, centre) {
  return x - 360 * Math.round((x - centre) / 360);
}

/** The smallest box round projected points, which may lie across the 180th meridian. */
export function bounds(points) {
  const xs = points.map(([x]) => x).sort((a, b) => a - b);
  const ys = points.map(([, y]) => y).sort((a, b) => a - b);
  let [left, right] = [xs[0], xs.at(-1)];
  for (let i = 1; i < xs.length; i++) {
    if (xs[i - 1] + 360 - xs[i] < right - left) [left, right] = [xs[i], xs[i - 1] + 360];
  }
  return { left, right, top: ys[0], bottom: ys.at(-1) };
}

/** The rings, lines or points of a GeoJSON geometry, each a list of projected points. */
export function strokes(geometry) {
  const within = (nested) => {
    if (typeof nested[0] === "number") return [[project(nested)]];
    return typeof nested[0]?.[0] === "number" ? [nested.map(project)] : nested.flatMap(within);
  };
  return geometry.geometries?.flatMap(strokes) ?? within(geometry.coordinates);
}

export function pathOf(lines) {
  const path = new Path2D();
  for (const line of lines) line.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}
