// The form of each kind of record. Every change goes to the editor at once.

import { button, checkbox, choice, field, fill, h } from "../dom.js";
import { identity, legend, RELATIONS, summary } from "../reading/wording.js";
import { identified, negated } from "./edits.js";
import { entity, event, location } from "./event_forms.js";
import { groundingOf } from "./grounding.js";
import { changed } from "./records.js";

const CONTEXT = 28;
const NEIGHBOURS = 100;
const FORMS = {
  places: place,
  signals: signal,
  links: link,
  denied_links: link,
  rlinks: rlink,
  locations: location,
  events: event,
  entities: entity,
};

/** The form of the record that is chosen in an editor. */
export function formOf(editor) {
  const { choice: chosen, sheet } = editor.reading;
  if (!chosen) {
    const hint =
      "Choose a mark to change it. To add one, select its words. A link starts from the chosen place, and whereabouts from the chosen event.";
    return [h("p.quiet", hint), legend()];
  }
  const record = editor.annotation[chosen.layer][chosen.index];
  const set = (fields) => editor.apply(changed(editor.annotation, chosen, fields));
  const list = (caption, name, options) =>
    field(
      caption,
      choice(options, record[name] ?? null, (value) => set({ [name]: value }), { name }),
    );
  const values = (caption, name, type) => {
    const known = new Set([null, ...editor.vocabulary[type], record[name] ?? null]);
    return list(
      caption,
      name,
      Array.from(known, (value) => [value, value ?? "none"]),
    );
  };
  const mentions = (...indexes) => mentionsNear(editor, ...indexes);
  const extent = "start" in record && button("Move to selected words", () => editor.respan());
  const heading = h("h3", summary(sheet, chosen)[0]);
  const type = (input, fields) => {
    editor.type(input, changed(editor.annotation, chosen, fields));
    fill(heading, summary(editor.reading.sheet, chosen)[0]);
  };
  return [
    h(
      "div.form-head",
      heading,
      extent,
      button("Delete", () => editor.remove(), { class: "danger" }),
    ),
    FORMS[chosen.layer]({ editor, record, index: chosen.index, set, type, list, values, mentions }),
  ];
}

/** [index, words in context] for the mentions around one. */
function mentionsNear({ annotation, reading }, index, ...others) {
  const near = [...annotation.places.keys()].filter(
    (each) => Math.abs(each - index) <= NEIGHBOURS || others.includes(each),
  );
  return near.map((each) => {
    const { start, text } = annotation.places[each];
    return [each, `${text} (…${reading.characters.slice(Math.max(0, start - CONTEXT), start)}${text})`];
  });
}

function place({ editor, record, index, set, list, values }) {
  const { places } = editor.annotation;
  const antecedent = record.antecedent ?? null;
  const earlier = mentionsNear(editor, index, antecedent).filter(([each]) => each < index || each === antecedent);
  const firsts = Map.groupBy(earlier, ([each]) => (each === antecedent ? each : identity(places, each)));
  const options = [[null, "no earlier mention"], ...Array.from(firsts.values(), ([first]) => first)];
  const same = (other) => editor.apply(identified(editor.annotation, index, other, editor.everywhere));
  return [
    h(
      "div.fields",
      list("Form", "form", [
        ["NAM", "name"],
        ["NOM", "noun"],
      ]),
      values("Type", "type", "PlaceType"),
      values("Modifier", "mod", "Modifier"),
      values("Settlement", "ctv", "Settlement"),
      field("Same place as", choice(options, antecedent, same, { name: "antecedent" })),
      checkbox("Adjective", record.adjectival, (adjectival) => set({ adjectival })),
    ),
    groundingOf(editor, index),
  ];
}

function signal({ values }) {
  return h("div.fields", values("States", "type", "SignalType"));
}

/** The signals around a link's places, each with a box to tick. */
function signalsOf({ editor, record, set }) {
  const { places, signals } = editor.annotation;
  const near = ({ start }) => [record.source, record.target].some((end) => Math.abs(places[end].start - start) < 150);
  const boxes = signals.map((each, index) => {
    const others = record.signals.filter((other) => other !== index);
    const tick = (on) => set({ signals: on ? [...others, index].sort((a, b) => a - b) : others });
    const ticked = record.signals.includes(index);
    return (ticked || near(each)) && checkbox(each.text, ticked, tick);
  });
  return boxes.some(Boolean) && h("fieldset.fields", h("legend", "Signals"), boxes);
}

function swap({ record, set }) {
  return button("Swap", () => set({ source: record.target, target: record.source }), { name: "swap" });
}

function ends({ editor, record }, other) {
  return mentionsNear(editor, record.source, record.target).filter(([each]) => each !== other);
}

function link(form) {
  const { record, list } = form;
  const relations = Object.entries(RELATIONS).map(([type, words]) => [type, `${words} (${type})`]);
  const fields = [
    list("Place", "source", ends(form, record.target)),
    list("Relation", "type", relations),
    list("Other place", "target", ends(form, record.source)),
  ];
  const { editor } = form;
  const chosen = editor.reading.choice;
  const denied = checkbox("Denied", chosen.layer === "denied_links", () =>
    editor.apply(...negated(editor.annotation, chosen)),
  );
  return [h("div.fields", fields, swap(form), denied), signalsOf(form)];
}

function rlink(form) {
  const { record, set, type, list, values } = form;
  const oninput = ({ target }) =>
    type(target, { distance_m: target.value ? Math.round(target.valueAsNumber * 1e6) / 1e3 : null });
  const value = record.distance_m == null ? null : record.distance_m / 1000;
  const fields = [
    list("Place", "target", ends(form, record.source)),
    list("Seen from", "source", ends(form, record.target)),
    swap(form),
    values("Direction", "direction", "Direction"),
    field("Distance (km)", h("input", { name: "distance", type: "number", min: 0, step: "any", value, oninput })),
    values("Frame", "frame", "Frame"),
    checkbox("Near", record.near, (near) => set({ near })),
  ];
  return [h("div.fields", fields), signalsOf(form)];
}
