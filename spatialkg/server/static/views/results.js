// The results of a SELECT query: as a table, in which documents, places and entities are links, and for a map.

import { address } from "../address.js";
import { h, paged } from "../dom.js";
import { fromWkt, mappable } from "../map/wkt.js";
import { api } from "../server.js";
import { citation } from "./evidence.js";

const ROWS = 100;
const MAPPED_ROWS = 1_000;
const LONGEST_CELL = 2_000;
const LINKS = [
  [/\/document\/[^#/]+$/, "documents", "iri"],
  [/#entity-\d+$/, "timelines", "name"],
  [/^https:\/\/sws\.geonames\.org\/|wikidata\.org\/entity\/|\/(place|region)\/|#(place|region)-\d+$/, "places", "iri"],
];

export function resultsTable({ head, results }, prefixes) {
  const cell = (row, name) => {
    if (name === "document" && row.document?.type === "literal") {
      return citation({ document: row.document.value, quote: row.quote?.value });
    }
    return row[name] && term(row[name], prefixes);
  };
  const line = (row) => h("tr", head.vars.map((name) => h("td", Object.hasOwn(row, name) && cell(row, name))));
  const header = () => h("thead", h("tr", head.vars.map((name) => h("th", { scope: "col" }, name))));
  return paged(results.bindings, ROWS, (rows) => h("div.table", h("table", header(), h("tbody", rows.map(line)))));
}

function term({ type, value }, prefixes) {
  if (type === "triple") return [value.subject, value.predicate, value.object].map((t) => [term(t, prefixes), " "]);
  if (type !== "uri") return value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL)}…` : value;
  const [prefix, namespace] = Object.entries(prefixes).find(([, iri]) => value.startsWith(iri)) ?? [];
  const short = prefix ? `${prefix}:${value.slice(namespace.length)}` : value.replace(/^.*\/document\/|^https?:\/\//, "");
  const [, view, key] = (!prefix && LINKS.find(([pattern]) => pattern.test(value))) || [];
  return h(view ? "a.iri" : "span.iri", { title: value, href: view && address(view, { [key]: value }) }, short);
}

/** For a map, from the first rows: their geometries, else their ?lat and ?lon, else the places that they name. */
export async function placesIn({ results }) {
  const iris = new Set();
  const drawn = results.bindings.slice(0, MAPPED_ROWS).flatMap((row, number) => {
    const terms = Object.values(row);
    const label = row.name ?? row.label ?? terms.find(({ type, datatype }) => type === "literal" && !datatype);
    const [lat, lon] = [row.lat, row.lon].map((each) => Number.parseFloat(each?.value));
    const shapes = terms.filter(({ datatype }) => datatype?.endsWith("#wktLiteral")).map((t) => fromWkt(t.value));
    if (!shapes.length && Number.isFinite(lat + lon)) shapes.push({ lat, lon });
    if (!shapes.length) for (const { type, value } of terms) if (type === "uri") iris.add(value);
    return shapes.map((shape) => ({ ...shape, name: label?.value ?? `Row ${number + 1}` }));
  });
  return [...drawn, ...(iris.size ? await api("locate", { iris: [...iris] }) : []).map(mappable)];
}
