// Deleting and moving marks, and changes to what a place means.

import { identity } from "../reading/wording.js";
import { added, changed, referredTo, sorted, without } from "./records.js";
import { unlocated } from "./whereabouts.js";

export const UNGROUNDED = Object.fromEntries(
  "gazref geonameid lat lon uncertainty_m continent country state county".split(" ").map((name) => [name, null]),
);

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

/** The indexes of a layer's records that serve a purpose. An event must place something, or date a life. */
function needed(annotation, layer) {
  if (layer !== "events") return referredTo(annotation, layer);
  const located = annotation.locations.map(({ event_index }) => event_index);
  const tells = ({ places, born, died, period }) => places.length || (period && born.length + died.length);
  return new Set([...located, ...[...annotation.events.keys()].filter((index) => tells(annotation.events[index]))]);
}

/** `after` without the events, signals and entities that were only there for what it has lost since `before`. */
function tidied(before, after) {
  const key = ({ start, end, lemma, name, mentions }) => JSON.stringify([start, end, lemma, name, mentions?.[0]]);
  return ["events", "signals", "entities"].reduce((annotation, layer) => {
    const once = new Set(
      Array.from(needed(before, layer), (index) => before[layer][index])
        .filter(Boolean)
        .map(key),
    );
    const still = needed(annotation, layer);
    return without(annotation, layer, (record, index) => !still.has(index) && once.has(key(record)));
  }, after);
}

/** The annotation without a record and all that rests on it. `everywhere` takes all the mentions of a place. */
export function removed(annotation, { layer, index }, everywhere = false) {
  if (layer === "locations") return tidied(annotation, unlocated(annotation, index));
  const lost = new Set(layer === "places" && everywhere ? mentionsOf(annotation, index) : [index]);
  const base = layer === "places" && !everywhere ? detached(annotation, index) : annotation;
  return tidied(
    annotation,
    without(base, layer, (_, each) => lost.has(each)),
  );
}

/** The annotation with a place, a signal or an event over other words, and its choice. */
export function respanned(annotation, choice, span) {
  const { layer, index } = choice;
  const { start } = annotation[layer][index];
  const role = { places: "place", events: "event" }[layer];
  const follows = (location) => role && location[`${role}_index`] === index && location[role].start === start;
  const locations = annotation.locations.map((each) => (follows(each) ? { ...each, [role]: span } : each));
  const fields = layer === "places" ? { ...span, name: null } : span;
  return sorted({ ...changed(annotation, choice, fields), locations }, layer, index);
}

/** The annotation in which a link is denied or, if it was, asserted; and its choice. */
export function negated(annotation, { layer, index }) {
  const rest = without(annotation, layer, (_, each) => each === index);
  return added(rest, layer === "links" ? "denied_links" : "links", annotation[layer][index]);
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
export function identified(annotation, index, earlier, everywhere) {
  const other = annotation.places[earlier];
  const fields = Object.fromEntries(Object.keys(UNGROUNDED).map((name) => [name, other?.[name] ?? null]));
  const type = other?.type ?? annotation.places[index].type;
  const antecedent = other?.antecedent ?? earlier;
  const result = grounded(annotation, index, { ...fields, type, antecedent }, Boolean(other) && everywhere);
  if (!other) return result;
  // An antecedent is the first of all the mentions, which may be one of those that have joined.
  const all = [...result.places.keys()].filter(
    (each) => each === antecedent || result.places[each].antecedent === antecedent,
  );
  const pointed = (place, each) =>
    all.includes(each) ? { ...place, antecedent: each === all[0] ? null : all[0] } : place;
  return { ...result, places: result.places.map(pointed) };
}
