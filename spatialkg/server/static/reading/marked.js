// A stretch of a text with its places, signals, entities and events marked, and a badge for each link.

import { fill, h, reveal } from "../dom.js";
import { distance, offset, partsOf } from "./wording.js";

const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

export class MarkedText {
  element = h("div.text", { tabindex: 0, role: "group", "aria-label": "Text. Arrow keys go from mark to mark." });
  page = h("div.page", this.element);
  #pieces = [];
  #characters;
  #start;

  /** `onpick(choices)` gets the records that the user's click could mean, the likeliest first. */
  constructor(onpick) {
    const pick = ({ target }) => {
      const choices = this.#pieces.find(({ element }) => element === target)?.choices;
      if (choices?.length) onpick(choices);
    };
    this.element.addEventListener("click", (event) => !this.selection() && pick(event));
    this.element.addEventListener("keydown", (event) => {
      const stops = [...this.element.querySelectorAll("[role=button]")];
      const from = event.target === this.element ? this.element.querySelector("[role=button].chosen") : event.target;
      if (event.key in STEPS) visit(stops[stops.indexOf(from) + STEPS[event.key]]);
      else if (event.key === "Enter" || event.key === " ") pick(event);
      else return;
      event.preventDefault();
    });
  }

  /** Show the text between two offsets with the records `shown`; `quote` is a span to point out. */
  show(annotation, characters, { start, end }, shown, quote) {
    [this.#characters, this.#start] = [characters, start];
    const marks = shown.flatMap((choice) => marksOf(annotation, choice)).filter((mark) => mark.end >= start);
    if (quote) marks.push({ ...quote, kind: "quoted" });
    const clamp = (at) => Math.max(start, Math.min(end, at));
    const opening = Map.groupBy(marks, (mark) => clamp(mark.start));
    const cuts = [...new Set([start, end, ...marks.flatMap((mark) => [clamp(mark.start), clamp(mark.end)])])];
    cuts.sort((a, b) => a - b);
    let open = [];
    this.#pieces = cuts.flatMap((cut, i) => {
      const here = opening.get(cut) ?? [];
      open = [...open, ...here].filter((mark) => mark.end > cut);
      const badges = here.filter((mark) => mark.badge).map(badge);
      return cut === end ? badges : [...badges, piece(characters, cut, cuts[i + 1], open)];
    });
    fill(
      this.element,
      this.#pieces.map(({ element }) => element),
    );
  }

  /** Highlight a record and its spans, and more faintly the spans `akin`. */
  choose(choice, spans, akin) {
    const meets = (piece, list) => list.some(({ start, end }) => start < piece.end && piece.start < end);
    for (const piece of this.#pieces) {
      const own = piece.choices.some(({ layer, index }) => layer === choice?.layer && index === choice.index);
      piece.element.classList.toggle("chosen", own || meets(piece, spans));
      piece.element.classList.toggle("akin", meets(piece, akin));
    }
    const own = this.#pieces.find((piece) => meets(piece, spans.slice(0, 1)))?.element;
    reveal(own ?? this.element.querySelector(choice ? ".chosen" : ".quoted"), this.page);
  }

  /** The span that the user has selected in the text, without the spaces round it; or null. */
  selection() {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || !this.element.contains(range.commonAncestorContainer)) return null;
    const before = document.createRange();
    before.setStart(this.element, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const unit = this.#characters.unit(this.#start) + before.toString().length;
    return this.#characters.find(range.toString().trim(), this.#characters.offset(unit));
  }
}

/** Focus a mark. It takes the focus only meanwhile, as a drag that starts on a focusable one selects nothing. */
function visit(mark) {
  if (!mark) return;
  mark.tabIndex = -1;
  mark.addEventListener("blur", () => mark.removeAttribute("tabindex"), { once: true });
  mark.focus();
}

function marksOf(annotation, choice) {
  const record = annotation[choice.layer][choice.index];
  const mark = ({ start, end }, kind) => ({ start, end, kind, choice });
  switch (choice.layer) {
    case "places":
      return [mark(record, record.gazref ? "place" : "place.own")];
    case "signals":
      return [mark(record, "signal")];
    case "events":
      return [mark(record, "event")];
    case "entities":
      return record.mentions.map((span) => mark(span, "mention"));
    case "locations":
      return [mark(record.event, "event"), mark(record.entity, "entity")];
    default: {
      const { end } = partsOf(annotation, choice).spans[0];
      const measure = record.distance_m == null ? offset(record).toUpperCase() : distance(record.distance_m);
      const word = record.type ?? record.direction ?? measure;
      return [{ start: end, end, choice, badge: choice.layer === "denied_links" ? `NOT ${word}` : word }];
    }
  }
}

function piece(characters, start, end, marks) {
  const order = ["places", "signals", "locations", "events", "entities"];
  const rank = ({ choice }) => order.indexOf(choice.layer);
  const narrowestFirst = (a, b) => rank(a) - rank(b) || a.end - a.start - (b.end - b.start);
  const choices = marks
    .filter(({ choice }) => choice)
    .sort(narrowestFirst)
    .map(({ choice }) => choice);
  const nested = choices.filter(({ layer }) => layer === "places").length > 1 ? ["nested"] : [];
  const selector = [choices.length ? "mark" : "span", ...marks.map((mark) => mark.kind), ...nested].join(".");
  const attributes = choices.length ? { role: "button" } : {};
  return { start, end, choices, element: h(selector, attributes, characters.slice(start, end)) };
}

/** The style sheet draws a badge's word, so that the element's text stays the document's. */
function badge({ badge: word, choice }) {
  const attributes = { role: "button", "data-word": word, "aria-label": `Link ${word}` };
  return { choices: [choice], element: h("span.badge", attributes) };
}
