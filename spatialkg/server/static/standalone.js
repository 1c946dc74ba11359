// The page that `tag --format html` writes, which carries its documents and its base map as JSON.

import { choice, empty, fill, h } from "./dom.js";
import { useBaseMap } from "./map/ground.js";
import { Reading } from "./reading/reading.js";
import { columns, provenance } from "./reading/wording.js";

const carried = (name) => Array.from(document.querySelectorAll(`script.${name}`), ({ text }) => JSON.parse(text));

useBaseMap(carried("base-map")[0]);
const sheets = carried("sheet");
const reading = new Reading();

/** Ids repeat from file to file, so each is given with its file, its date and its first words. */
function caption({ annotation: { id, source_file, date, text } }) {
  const file = !source_file.endsWith(id) && source_file;
  return [id, file, date, Array.from(text.trim().slice(0, 80)).slice(0, 40).join("")].filter(Boolean).join(" · ");
}

/** Show the document whose number is in the address. */
function open() {
  const number = Math.max(
    0,
    sheets.findIndex((_, index) => location.hash === `#${index + 1}`),
  );
  const { annotation } = sheets[number];
  menu.selectedIndex = number;
  document.title = `${annotation.id} · spatialkg`;
  fill(about, provenance(annotation));
  fill(record, columns(annotation));
  reading.open(sheets[number]);
}

const about = h("span.about");
const record = h("div");
const captions = sheets.map((sheet, index) => [index + 1, caption(sheet)]);
const menu = choice(captions, 1, (number) => (location.hash = number), { "aria-label": "Document" });
fill(
  document.body,
  h("header.top", h("span.brand", "spatialkg"), h("h1", sheets.length > 1 ? menu : sheets[0]?.annotation.id), about),
  record,
  h("main", sheets.length ? reading.element : empty("No documents")),
);
if (sheets.length) {
  addEventListener("hashchange", open);
  open();
}
