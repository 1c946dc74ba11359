// Changes to an annotation. Each gives a new one and leaves the old, which is all that undoing needs.
// Records refer to each other by index, and places and signals stay in the order of the text.

import { identity } from "../reading/wording.js";

export const UNGROUNDED = Object.fromEntries(
  "gazref geonameid lat lon uncertainty_m continent country state county".split(" ").map((name) => [name, null]),
);

/** The annotation with a layer's records in `order`, a list of old indexes. What needs a lost place goes too. */
function rearranged(annotation, layer, order) {
  const moved = new Map(order.map((old, index) => [old, index]));
  const result = { ...annotation, [layer]: order.map((old) => annotation[layer][old]) };
  for (const name of ["links", "rlinks"]) {
    if (layer === "signals") {
      result[name] = result[name].map((link) => ({ ...link, signals: link.signals.flatMap((s) => moved.get(s) ?? []) }));
    } else if (layer === "places") {
      const kept = result[name].filter(({ source, target }) => moved.has(source) && moved.has(target));
      result[name] = kept.map((link) => ({ ...link, source: moved.get(link.source), target: moved.get(link.target) }));
    }
  }
  if (layer === "places") {
    result.places = result.places.map((place) => ({ ...place, antecedent: moved.get(place.antecedent) ?? null }));
    result.locations = result.locations
      .filter(({ place_index }) => place_index == null || moved.has(place_index))
      .map((location) => ({ ...location, place_index: moved.get(location.place_index) ?? null }));
  }
  return result;
}

/** The annotation in the text's order, and where the record `index` of a layer has gone. */
function sorted(annotation, layer, index) {
  const records = annotation[layer];
  const order = [...records.keys()];
  if ("start" in records[index]) order.sort((a, b) => records[a].start - records[b].start);
  return [rearranged(annotation, layer, order), { layer, index: order.indexOf(index) }];
}

/** The annotation in which a mention is no longer one with the others of its place, which stay together. */
function detached(annotation, index) {
  const { places } = annotation;
  const heir = places[index].antecedent ?? places.findIndex(({ antecedent }) => antecedent === index);
  const relinked = places.map((place, each) => {
    if (each === index || (each === heir && place.antecedent === index)) return { ...place, antecedent: null };
    return place.antecedent === index ? { ...place, antecedent: heir } : place;
  });
  return { ...annotation, places: relinked };
}

export function changed(annotation, { layer, index }, fields) {
  return { ...annotation, [layer]: annotation[layer].with(index, { ...annotation[layer][index], ...fields }) };
}

/** The new annotation, and the choice of the new record. */
export function added(annotation, layer, record) {
  return sorted({ ...annotation, [layer]: [...annotation[layer], record] }, layer, annotation[layer].length);
}

export function removed(annotation, { layer, index }) {
  const order = [...annotation[layer].keys()].filter((each) => each !== index);
  return rearranged(layer === "places" ? detached(annotation, index) : annotation, layer, order);
}

/** The annotation with a place or a signal over other words, and its choice. */
export function respanned(annotation, choice, span) {
  const { layer, index } = choice;
  const { start } = annotation[layer][index];
  const follows = (location) => layer === "places" && location.place_index === index && location.place.start === start;
  const locations = annotation.locations.map((each) => (follows(each) ? { ...each, place: span } : each));
  const fields = layer === "places" ? { ...span, name: null } : span;
  return sorted({ ...changed(annotation, choice, fields), locations }, layer, index);
}

/** The indexes of all the mentions of the place that one mentions. */
export function mentionsOf({ places }, index) {
  const key = identity(places, index);
  return [...places.keys()].filter((each) => identity(places, each) === key);
}

/** The annotation with a mention, or all those of its place, given the fields of a gazetteer entry. */
export function grounded(annotation, index, fields, everywhere) {
  const chosen = new Set(everywhere ? mentionsOf(annotation, index) : [index]);
  const base = everywhere ? annotation : detached(annotation, index);
  const places = base.places.map((place, each) => (chosen.has(each) ? { ...place, ...fields, confidence: 1 } : place));
  return { ...base, places };
}

/** The annotation in which a mention means the place of an earlier one or, with null, a place of its own. */
export function identified(annotation, index, earlier) {
  const other = annotation.places[earlier];
  const fields = Object.fromEntries(Object.keys(UNGROUNDED).map((name) => [name, other?.[name] ?? null]));
  const type = other?.type ?? annotation.places[index].type;
  return grounded(annotation, index, { ...fields, type, antecedent: other?.antecedent ?? earlier }, false);
}
