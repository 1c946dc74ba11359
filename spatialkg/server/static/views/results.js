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

/** The records by which a row can be traced to its sentence, the most telling first. */
const TRACES = [
  /#(link|rlink|location|venue|event|mention|mod)-\d+/,
  /#(entity|place|region)-\d+/,
  /\/document\/[^#/]+$/,
];

/** With `plain`, the columns of IRIs are left out, and a row's name links to its first place. */
export function resultsTable({ head, results }, prefixes, { plain = false } = {}) {
  const isShown = (name) => !plain || !results.bindings.some((row) => row[name]?.type === "uri");
  const names = head.vars.filter(isShown);
  const cell = (row, name) => {
    const iris = head.vars.flatMap((each) => (row[each]?.type === "uri" ? row[each].value : []));
    if (name === "document" && row.document.type === "literal") return cited(row, iris);
    if (plain && name === "name") return h("a", { href: address("places", { iri: iris[0] }) }, row.name.value);
    return term(row[name], prefixes);
  };
  const line = (row) =>
    h(
      "tr",
      names.map((name) => h(name === "quote" ? "td.quote" : "td", Object.hasOwn(row, name) && cell(row, name))),
    );
  const header = () =>
    h(
      "thead",
      h(
        "tr",
        names.map((name) => h("th", { scope: "col" }, name)),
      ),
    );
  return paged(results.bindings, ROWS, (rows) => h("div.table", h("table", header(), h("tbody", rows.map(line)))));
}

/** Ids repeat from file to file, and sentences in a text, so the row's IRIs say which are meant. */
function cited({ document, quote, start }, iris) {
  const [iri, about] = TRACES.flatMap((pattern) => iris.filter((each) => pattern.test(each)))[0]?.split("#") ?? [];
  return citation({
    document: document.value,
    document_iri: iri,
    quote: quote?.value,
    start: Number(start?.value),
    about,
  });
}

function term({ type, value }, prefixes) {
  if (type === "triple") return [value.subject, value.predicate, value.object].map((t) => [term(t, prefixes), " "]);
  if (type !== "uri") return value.length > LONGEST_CELL ? `${value.slice(0, LONGEST_CELL)}…` : value;
  const [prefix, namespace] = Object.entries(prefixes).find(([, iri]) => value.startsWith(iri)) ?? [];
  const short = prefix
    ? `${prefix}:${value.slice(namespace.length)}`
    : value.replace(/^.*\/document\/|^https?:\/\//, "");
  const [, view, key] = (!prefix && LINKS.find(([pattern]) => pattern.test(value))) || [];
  return h(view ? "a.iri" : "span.iri", { title: value, href: view && address(view, { [key]: value }) }, short);
}

/**
 * For a map, from the first rows: their geometries, else their ?lat and ?lon, else the places that they name.
 * Gives { places, note }, where the note says what was left out.
 */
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
  const located = iris.size ? await api("locate", { iris: [...iris] }) : [];
  const [most, all] = [MAPPED_ROWS, results.bindings.length].map((count) => count.toLocaleString("en"));
  const notes = [
    results.bindings.length > MAPPED_ROWS && `Only the first ${most} of ${all} rows are mapped`,
    located.length >= MAPPED_ROWS && iris.size > located.length && `Only the first ${most} places are mapped`,
  ];
  return { places: [...drawn, ...located.map(mappable)], note: notes.find(Boolean) };
}
