// An annotation's records in plain words. A record is picked out by { layer, index }.

import { h } from "../dom.js";

export const RELATIONS = { IN: "is in", EC: "borders", PO: "overlaps", DC: "is apart from", EQ: "is" };
export const LABELS = { certYES: "yes", probYES: "probably", UNK: "unknown", probNO: "probably not", certNO: "no" };
export const ANCHORS = ["before", "during", "after"];

const SIDES = { ABOVE: "above", BELOW: "below", FRONT: "in front of", BEHIND: "behind" };

export function distance(metres) {
  const [amount, unit] = metres < 1000 ? [metres, "m"] : [metres / 1000, "km"];
  return `${amount.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

/** "19.3 km E of", "near". */
export function offset({ direction, distance_m, near }) {
  const way = direction ? (SIDES[direction] ?? `${direction} of`) : distance_m == null ? "" : "from";
  return [distance_m != null && distance(distance_m), way].filter(Boolean).join(" ") || (near ? "near" : "off");
}

export function percent(probability) {
  return `${Math.round(probability * 100)}%`;
}

/** What a mention was taken to mean. */
export function meaning(place, entries) {
  if (place.gazref) return entries[place.gazref]?.description ?? place.gazref;
  if (place.uncertainty_m) return `Position estimated to within ${distance(place.uncertainty_m)}`;
  if (place.lat != null && place.lon != null) return `At ${place.lat.toFixed(4)}, ${place.lon.toFixed(4)}`;
  return place.form === "NOM" ? "Not named" : "Not in the gazetteer";
}

/** The three labels of a location or a sighting. */
export function labels(location) {
  const chip = (anchor) => h(`span.label.${location[anchor]}`, `${anchor}: ${LABELS[location[anchor]]}`);
  return h("span.labels", ANCHORS.map(chip));
}

/** A key that all the mentions of one place share. */
export function identity(places, index) {
  const place = places[index];
  const first = place.antecedent ?? index;
  const named = places[first].form === "NAM" && `name ${places[first].text.toLowerCase()}`;
  return place.gazref ?? places[first].gazref ?? (named || `mention ${first}`);
}

/** The indexes of the places that a record is about, and the spans that it covers. */
export function partsOf(annotation, { layer, index }) {
  const record = annotation[layer][index];
  if (layer === "places") return { places: [index], spans: [record] };
  if (layer === "signals") return { places: [], spans: [record] };
  if (layer === "locations") {
    const places = record.place_index == null ? [] : [record.place_index];
    return { places, spans: [record.event, record.entity, record.place] };
  }
  const places = layer === "links" ? [record.source, record.target] : [record.target, record.source];
  const signals = record.signals.map((each) => annotation.signals[each]);
  return { places, spans: [...places.map((each) => annotation.places[each]), ...signals] };
}

/** A record's heading and its detail, each a list of nodes. */
export function summary({ annotation, entries }, { layer, index }) {
  const record = annotation[layer][index];
  const place = (each) => h("b.place", annotation.places[each].text);
  switch (layer) {
    case "places":
      return [[place(index), record.mod && ` (${record.mod})`], meaning(record, entries)];
    case "signals":
      return [h("b.signal", record.text), record.type?.toLowerCase() ?? "topological"];
    case "links":
      return [[place(record.source), ` ${RELATIONS[record.type]} `, place(record.target)], record.type];
    case "rlinks":
      return [[place(record.target), ` is ${offset(record)} `, place(record.source)], "RLINK"];
    default: {
      const who = h("b.entity", annotation.entities[record.entity_index]?.name ?? record.entity.text);
      return [[who, " · ", h("i", record.event.text), " · ", h("b.place", record.place.text)], labels(record)];
    }
  }
}
