// Changes to events, entities and locations, which keep the three in agreement.

import { added, changed, redirected, without } from "./records.js";

function spanOf({ start, end, text }) {
  return { start, end, text };
}

/** The index of the span that lies nearest to `word`, or -1 if there is none. */
function nearest(spans, word) {
  const gap = ({ start, end }) => Math.max(start - word.end, word.start - end);
  return spans.reduce((best, span, index) => (best < 0 || gap(span) < gap(spans[best]) ? index : best), -1);
}

/** An event at these words, at first in the nearest place. */
export function withEvent(annotation, span) {
  const places = [nearest(annotation.places, span)].filter((index) => index >= 0);
  const lists = { places, near: [], participants: [], born: [], died: [] };
  return added(annotation, "events", {
    ...span,
    ...lists,
    lemma: span.text.toLowerCase(),
    stance: "asserted",
    confidence: 1,
  });
}

export function withEntity(annotation, span) {
  const named = !/^\p{Ll}/u.test(span.text);
  return added(annotation, "entities", { name: span.text, kind: "person", mentions: [span], named });
}

/** A location at an event: at first, that the nearest entity is in its place. */
export function withLocation(annotation, eventIndex) {
  const event = annotation.events[eventIndex];
  const mentions = annotation.entities.flatMap(({ mentions }, index) => mentions.map((span) => ({ ...span, index })));
  const who = mentions[nearest(mentions, event)]?.index ?? 0;
  const where = event.places[0] ?? nearest(annotation.places, event);
  const labels = { before: "UNK", during: "certYES", after: "UNK" };
  const [result, choice] = added(annotation, "locations", {
    ...labels,
    event: spanOf(event),
    event_index: eventIndex,
    confidence: 1,
  });
  return [relocated(result, choice.index, { entity_index: who, place_index: where }), choice];
}

/** The annotation in which a location is of another entity or place. Its event follows. */
export function relocated(annotation, index, indexes) {
  const old = annotation.locations[index];
  const now = { ...old, ...indexes };
  if ("entity_index" in indexes) {
    const { mentions } = annotation.entities[now.entity_index];
    now.entity = mentions[nearest(mentions, old.event)] ?? old.event;
  }
  if ("place_index" in indexes) now.place = spanOf(annotation.places[now.place_index]);
  const result = changed(annotation, { layer: "locations", index }, now);
  const event = result.events[old.event_index];
  if (!event) return result;
  const own = result.locations.filter(({ event_index }) => event_index === old.event_index);
  const follow = (list, field) => {
    if (!list.includes(old[field])) return list;
    const isKept = (each) => each !== old[field] || own.some((location) => location[field] === each);
    return [...new Set([...list.filter(isKept), now[field]])];
  };
  const fields = Object.fromEntries([
    ...["participants", "born", "died"].map((name) => [name, follow(event[name], "entity_index")]),
    ...["places", "near"].map((name) => [name, follow(event[name], "place_index")]),
  ]);
  if (old.entity_index == null && now.entity_index != null)
    fields.participants = [...new Set([...event.participants, now.entity_index])];
  return changed(result, { layer: "events", index: old.event_index }, fields);
}

/** The annotation without a location. Its entity takes no part in the event, unless another location says so. */
export function unlocated(annotation, index) {
  const { entity_index: who, event_index: at } = annotation.locations[index];
  const result = without(annotation, "locations", (_, each) => each === index);
  if (at == null || result.locations.some((each) => each.entity_index === who && each.event_index === at))
    return result;
  const participants = result.events[at].participants.filter((each) => each !== who);
  return changed(result, { layer: "events", index: at }, { participants });
}

/** The annotation in which an entity is another, whose name it takes; and the choice of the two. */
export function joined(annotation, index, other) {
  const mentions = [index, other]
    .flatMap((each) => annotation.entities[each].mentions)
    .sort((a, b) => a.start - b.start);
  const result = changed(
    redirected(annotation, "entities", index, other),
    { layer: "entities", index: other },
    { mentions },
  );
  return [
    without(result, "entities", (_, each) => each === index),
    { layer: "entities", index: other - (other > index) },
  ];
}
