// The page that `tag --format html` writes, which carries its documents and its base map as JSON.

import { choice, empty, fill, h } from "./dom.js";
import { useBaseMap } from "./map/ground.js";
import { Reading } from "./reading/reading.js";

const carried = (name) => Array.from(document.querySelectorAll(`script.${name}`), ({ text }) => JSON.parse(text));

useBaseMap(carried("base-map")[0]);
const sheets = carried("sheet");
const reading = new Reading();

function open(sheet) {
  document.title = `${sheet.annotation.id} · spatialkg`;
  reading.open(sheet);
}

const titles = sheets.map((sheet) => [sheet, sheet.annotation.id]);
const title = sheets.length > 1 ? choice(titles, sheets[0], open, { "aria-label": "Document" }) : titles[0]?.[1];
fill(
  document.body,
  h("header.top", h("span.brand", "spatialkg"), h("h1", title)),
  h("main", sheets.length ? reading.element : empty("No documents")),
);
if (sheets.length) open(sheets[0]);
