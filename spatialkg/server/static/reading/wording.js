// An annotation's records in plain words. A record is picked out by { layer, index }.

import { h } from "../dom.js";

export const RELATIONS = { IN: "is in", EC: "borders", PO: "overlaps", DC: "is apart from", EQ: "is" };
export const LABELS = { certYES: "yes", probYES: "probably", UNK: "unknown", probNO: "probably not", certNO: "no" };
export const ANCHORS = ["before", "during", "after"];
export const LINK_LAYERS = ["links", "rlinks", "denied_links"];

const DENIALS = {
  IN: "is not in",
  EC: "does not border",
  PO: "does not overlap",
  DC: "is not apart from",
  EQ: "is not",
};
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

/** An event's time in words, if it has one. */
export function timeOf({ times }, event) {
  const same = ({ period }) => ["start", "end", "granularity"].every((name) => period[name] === event.period[name]);
  return event?.period && times.find(same)?.words;
}

/** A document's date and address. The address is a link only if it is HTTP or HTTPS. */
export function provenance({ date, url }) {
  const link = /^https?:\/\//i.test(url ?? "") && { href: url, target: "_blank", rel: "noreferrer" };
  return [date && h("span.quiet", date), url && (link ? h("a", link, url) : h("span.quiet", url))];
}

/** The other columns of the record that a text came from. */
export function columns({ columns: values = {}, narrator }) {
  const known = Object.entries({ narrator, ...values }).filter(([, value]) => value);
  return (
    known.length > 0 &&
    h(
      "p.hint.columns",
      known.map(([name, value]) => h("span", `${name}: `, h("b", value))),
    )
  );
}

/** What the marks and badges mean. */
export function legend() {
  const badges = {
    ...RELATIONS,
    NEAR: "is near",
    NE: "lies in that direction from another",
    "5 km": "is that far from another",
  };
  const marks = [
    h("b.place", "place"),
    h("b.signal", "signal"),
    h("b.entity", "person or thing"),
    h("i.event", "event"),
  ];
  const item = ([word, sense]) => h("span", h("span.badge", { "data-word": word }), ` ${sense}`);
  return h("p.legend", { "aria-label": "Key" }, marks, Object.entries(badges).map(item));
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
  const given = [place, places[first]].find(({ lat, uncertainty_m }) => lat != null && uncertainty_m == null);
  return place.gazref ?? places[first].gazref ?? [named || `mention ${first}`, given?.lat, given?.lon].join();
}

/** The indexes of the places that a record is about, and the spans that it covers. */
export function partsOf(annotation, { layer, index }) {
  const record = annotation[layer][index];
  if (layer === "places") return { places: [index], spans: [record] };
  if (layer === "signals") return { places: [], spans: [record] };
  if (layer === "events") return { places: record.places, spans: [record] };
  if (layer === "entities")
    return { places: [], spans: record.mentions.length ? record.mentions : [{ start: 0, end: 0 }] };
  if (layer === "locations") {
    const places = record.place_index == null ? [] : [record.place_index];
    return { places, spans: [record.event, record.entity, record.place] };
  }
  const places = layer === "rlinks" ? [record.target, record.source] : [record.source, record.target];
  const signals = record.signals.map((each) => annotation.signals[each]);
  return { places, spans: [...places.map((each) => annotation.places[each]), ...signals] };
}

/** Its word; or what the bracket or the dash of a lifespan stands for. */
export function eventWord({ text, born, died }) {
  if (/[\p{L}\p{N}]/u.test(text)) return text;
  return born?.length ? "born" : died?.length ? "died" : text;
}

/** A record's heading and its detail, each a list of nodes. */
export function summary(sheet, { layer, index }) {
  const { annotation, entries } = sheet;
  const record = annotation[layer][index];
  const place = (each) => h("b.place", annotation.places[each].text);
  switch (layer) {
    case "places":
      return [[place(index), record.mod && ` (${record.mod})`], meaning(record, entries)];
    case "signals":
      return [h("b.signal", record.text), record.type?.toLowerCase() ?? "topological"];
    case "links":
      return [[place(record.source), ` ${RELATIONS[record.type]} `, place(record.target)], record.type];
    case "denied_links":
      return [[place(record.source), ` ${DENIALS[record.type]} `, place(record.target)], `not ${record.type}`];
    case "entities":
      return [h("b.entity", record.name), record.kind];
    case "events": {
      const where = record.places.map((each) => [record.near.includes(each) ? " · near " : " · ", place(each)]);
      const facts = [record.stance !== "asserted" && record.stance, timeOf(sheet, record) || "undated"];
      return [[h("i", eventWord(record)), where], facts.filter(Boolean).join(" · ")];
    }
    case "rlinks":
      return [[place(record.target), ` is ${offset(record)} `, place(record.source)], "RLINK"];
    default: {
      const who = h("b.entity", annotation.entities[record.entity_index]?.name ?? record.entity.text);
      return [
        [
          who,
          " · ",
          h("i", eventWord(annotation.events[record.event_index] ?? record.event)),
          " · ",
          h("b.place", record.place.text),
        ],
        labels(record),
      ];
    }
  }
}
