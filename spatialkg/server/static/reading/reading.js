// One annotated text: its marks, its findings and its map, which all follow one choice.

import { counted, fill, h, pager, reveal } from "../dom.js";
import { MapView } from "../map/map.js";
import { MarkedText } from "./marked.js";
import { Characters } from "./offsets.js";
import { ANCHORS, identity, legend, LINK_LAYERS, offset, partsOf, percent, summary, timeOf } from "./wording.js";

const PART = 12_000;
const LAYERS = ["places", "signals", ...LINK_LAYERS, "locations", "events", "entities"];
const MAPPED = 2_000;
const LAYER_OF_IRI = new Map(
  Object.entries({
    place: "places",
    region: "places",
    mention: "places",
    mod: "places",
    link: "links",
    rlink: "rlinks",
    location: "locations",
    event: "events",
    venue: "events",
    entity: "entities",
  }),
);

export class Reading {
  /** { annotation, entries }, as the server gives it. */
  sheet;
  /** The chosen record, { layer, index }, or null. */
  choice = null;
  /** The records in the part of the text that is shown. */
  shown = [];
  /** Gives what stands under the map, or undefined to leave it. The editor puts its forms here. */
  inspect = null;
  /** Is told the offset of each part of the text that is turned to. */
  onturn = null;
  text = new MarkedText((choices) => this.#cycle(choices));
  #map = new MapView((key) => this.#pickOnMap(key));
  #pager = h("div.parts");
  #findings = h("div.findings");
  #inspector = h("div.inspector");
  #parts = [];
  #part = 0;
  #quote = null;
  #rows = new Map();

  element = h(
    "div.reading",
    h("div.reading-text", this.text.page, this.#pager, this.#findings),
    h("div.reading-map", this.#map.element, this.#inspector),
  );

  /** Show another text: at the offset `at`, or else at the sentence that the other values cite. */
  open(sheet, { at, ...cited } = {}) {
    this.characters = new Characters(sheet.annotation.text);
    this.#parts = partition(sheet.annotation, this.characters);
    this.#quote = citedSpan(sheet.annotation, this.characters, cited);
    this.#part = this.#partAt(at ?? this.#quote?.start ?? 0);
    this.text.page.scrollTop = 0;
    this.update(sheet, null);
    this.#map.fit();
  }

  /** Show another annotation of the same text. */
  update(sheet, choice) {
    this.sheet = sheet;
    this.#map.show(...features(sheet), { fit: false });
    this.#turn(this.#part);
    this.choose(choice);
  }

  /** The offsets of the part that is shown. */
  get part() {
    return this.#parts[this.#part];
  }

  choose(choice) {
    const { annotation } = this.sheet;
    const { places, spans } = choice ? partsOf(annotation, choice) : { places: [], spans: [] };
    if (choice && !this.#isShown(choice)) this.#turn(this.#partAt(spans[0].start));
    this.choice = choice;
    const keys = places.map((index) => identity(annotation.places, index));
    const akin = this.shown
      .filter(({ layer, index }) => layer === "places" && keys.includes(identity(annotation.places, index)))
      .map(({ index }) => annotation.places[index]);
    this.text.choose(choice, spans, choice?.layer === "places" ? akin : []);
    this.#map.choose(...keys, choice && keyOf(choice));
    const chosen = this.#rows.get(choice && this.#rowKey(choice));
    for (const row of this.#rows.values()) row.setAttribute("aria-pressed", row === chosen);
    reveal(chosen, this.#findings);
    const inspected = this.inspect ? this.inspect() : choice ? details(this.sheet, choice) : overview(annotation);
    if (inspected !== undefined) fill(this.#inspector, inspected);
  }

  #partAt(offset) {
    return Math.max(
      0,
      this.#parts.findLastIndex(({ start }) => start <= offset),
    );
  }

  /** Whether a record begins in the part that is shown. An entity is wherever it is mentioned. */
  #isShown(choice) {
    const { spans } = partsOf(this.sheet.annotation, choice);
    const { start, end } = this.part;
    return spans
      .slice(0, choice.layer === "entities" ? Infinity : 1)
      .some((span) => start <= span.start && span.start < end);
  }

  #turn(part) {
    const { annotation } = this.sheet;
    if (part !== this.#part) {
      this.text.page.scrollTop = 0;
      this.onturn?.(this.#parts[part].start);
    }
    this.#part = part;
    this.shown = recordsOf(annotation).filter((choice) => this.#isShown(choice));
    this.text.show(annotation, this.characters, this.part, this.shown, this.#quote);
    const turn = (other) => {
      this.#turn(other);
      this.choose(null);
    };
    fill(this.#pager, pager({ offset: part, size: 1, total: this.#parts.length }, turn));
    this.#rows.clear();
    fill(
      this.#findings,
      this.#section("Places", ["places"], "No places were found."),
      this.#section("Links", LINK_LAYERS, "No relation between places is stated."),
      this.#section("Whereabouts", ["locations"], "Nobody is said to be anywhere."),
      this.#section("Events", ["events"], "No event is placed."),
      this.#section("People and things", ["entities"], "None takes part in an event."),
    );
  }

  /** All the mentions of a place share a row. */
  #rowKey(choice) {
    return choice.layer === "places" ? identity(this.sheet.annotation.places, choice.index) : keyOf(choice);
  }

  #section(title, layers, nothing) {
    const records = this.shown.filter(({ layer }) => layers.includes(layer));
    const rows = Array.from(
      Map.groupBy(records, (choice) => this.#rowKey(choice)),
      ([key, choices]) => {
        const [heading, detail] = summary(this.sheet, choices[0]);
        const times = choices.length > 1 && h("span.quiet", ` ×${choices.length}`);
        const attributes = { type: "button", onclick: () => this.#cycle(choices) };
        this.#rows.set(key, h("button.row", attributes, h("span", heading, times), h("span.quiet", detail)));
        return this.#rows.get(key);
      },
    );
    const heading = h("h3", title, h("span.count", rows.length));
    return h("section", { "aria-label": title }, heading, rows.length ? rows : h("p.quiet", nothing));
  }

  /** Choose the first of some records or, if one of them is chosen, the next. */
  #cycle(choices) {
    const now = choices.findIndex((choice) => this.choice && keyOf(choice) === keyOf(this.choice));
    this.choose(choices[(now + 1) % choices.length]);
    // On a narrow screen the lists lie below the text and the map.
    this.element.scrollTop = 0;
    this.element.scrollIntoView({ block: "nearest" });
  }

  #pickOnMap(key) {
    this.#cycle(recordsOf(this.sheet.annotation).filter((choice) => this.#rowKey(choice) === key));
  }
}

function recordsOf(annotation) {
  return LAYERS.flatMap((layer) => annotation[layer].map((_, index) => ({ layer, index })));
}

function keyOf({ layer, index }) {
  return `${layer} ${index}`;
}

/** A text in parts that end where a sentence begins, unless none does for a long way. */
function partition({ sentences }, { length }) {
  const starts = [0];
  for (const { start } of [...sentences, { start: length }]) {
    while (start - starts.at(-1) > 2 * PART) starts.push(starts.at(-1) + PART);
    if (start - starts.at(-1) >= PART && start < length) starts.push(start);
  }
  return starts.map((start, i) => ({ start, end: starts[i + 1] ?? length }));
}

/** The places and the arrows of the map. Under a place stand those who were there. */
function features({ annotation, entries }) {
  const { places, links, rlinks, locations, entities } = annotation;
  const key = (index) => identity(places, index);
  const present = locations.filter((each) => each.place_index != null && ANCHORS.some((a) => each[a].endsWith("YES")));
  const visits = Map.groupBy(present, (location) => key(location.place_index));
  const weight = ([, mentions]) => mentions.length + (mentions[0].gazref ? 0.5 : 0);
  const groups = [...Map.groupBy(places, (_, index) => key(index))].sort((a, b) => weight(b) - weight(a));
  const markers = groups.slice(0, MAPPED).map(([key, mentions]) => {
    const place = mentions.find(({ lat }) => lat != null) ?? mentions[0];
    const names = (visits.get(key) ?? []).map((each) => entities[each.entity_index]?.name ?? each.entity.text);
    const [first, ...others] = new Set(names);
    const note = others.length ? `${first} and ${counted(others.length, "other")}` : first;
    const position = place.lat != null && { lat: place.lat, lon: place.lon };
    return { ...place, key, note, name: place.name ?? place.text, ...entries[place.gazref], ...position };
  });
  const arrows = (layer, records, label) =>
    records.slice(0, MAPPED).map((record, index) => {
      const [from, to] = [key(record.source), key(record.target)];
      return { key: keyOf({ layer, index }), from, to, label: label(record), kind: "link" };
    });
  const bearing = (rlink) => offset(rlink).replace(/ (of|from)$/, "");
  return [markers, [...arrows("links", links, ({ type }) => type), ...arrows("rlinks", rlinks, bearing)]];
}

/**
 * The sentence `quote`, from the offset `start` on. Of a repeated one without an offset, the occurrence
 * that holds the record `about`, which is named as in its IRI: "entity-3".
 */
function citedSpan(annotation, characters, { quote, start = 0, about = "" }) {
  const [, kind, index] = about.match(/^(\w+)-(\d+)/) ?? [];
  const layer = LAYER_OF_IRI.get(kind);
  const spans = annotation[layer]?.[index] ? partsOf(annotation, { layer, index }).spans : [];
  const found = [...characters.findAll(quote, start)];
  const holds = (sentence) => spans.some((span) => sentence.start <= span.start && span.start < sentence.end);
  return found.find(holds) ?? found[0] ?? characters.find(quote);
}

function overview({ unread_language: language }) {
  return [language && h("p", `This text seems to be in a language (${language}) that is not read.`), legend()];
}

function details(sheet, choice) {
  const { annotation } = sheet;
  const record = annotation[choice.layer][choice.index];
  const [heading, detail] = summary(sheet, choice);
  const event = choice.layer === "events" ? record : annotation.events[record.event_index];
  const names = (indexes) => indexes?.map((each) => annotation.entities[each].name).join(", ");
  const facts = {
    Type: choice.layer === "places" && record.type,
    Position: record.lat != null && record.lon != null && `${record.lat.toFixed(3)}, ${record.lon.toFixed(3)}`,
    Entry: record.gazref,
    When: timeOf(sheet, event),
    Who: names(record.participants),
    Born: names(record.born),
    Died: names(record.died),
    Stance: event?.stance !== "asserted" && event?.stance,
    "According to": annotation.entities[event?.speaker]?.name,
    Confidence: record.confidence != null && percent(record.confidence),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  const list = h(
    "dl",
    known.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
  return [h("h3", heading), h("p", detail), list];
}
