// Well-known text, longitude first, as much of it as a map needs.

const CRS84 = /^\s*<http:\/\/www\.opengis\.net\/def\/crs\/OGC\/1\.3\/CRS84>/;

/** A place's fields for a WKT literal: { lat, lon } for a point, { outline } for a shape, else none. */
export function fromWkt(literal) {
  const wkt = literal.replace(CRS84, "").trim().toUpperCase();
  const pair = (words) => words.trim().split(/\s+/, 2).map(Number);
  const lines = Array.from(wkt.matchAll(/\(([^()]+)\)/g), ([, list]) => list.split(",").map(pair));
  const sound = lines.flat().every(([lon, lat]) => Math.abs(lon) <= 360 && Math.abs(lat) <= 90);
  if (wkt.startsWith("<") || !lines.length || !sound) return {};
  if (wkt.startsWith("POINT")) return { lon: lines[0][0][0], lat: lines[0][0][1] };
  return { outline: { type: wkt.includes("POLYGON") ? "Polygon" : "MultiLineString", coordinates: lines } };
}

/** A place of the store, as the server gives it, in the form that a map takes. */
export function mappable(place) {
  return { ...place, key: place.iri, ...(place.wkt && fromWkt(place.wkt)) };
}
