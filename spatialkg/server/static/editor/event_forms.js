// The forms of events, entities and locations.

import { button, checkbox, choice, field, h } from "../dom.js";
import { ANCHORS, eventWord, LABELS, timeOf } from "../reading/wording.js";
import { api } from "../server.js";
import { changed } from "./records.js";
import { joined, relocated } from "./whereabouts.js";

const ROLES = { participants: "Who was at it", born: "Who was born", died: "Who died" };

function names({ entities }) {
  return entities.map(({ name }, index) => [index, name]);
}

/** The index of the first place from a word on, around which others are offered. */
function placeAt({ places }, word) {
  const index = places.findIndex(({ start }) => start >= word.start);
  return index < 0 ? places.length : index;
}

export function location({ editor, record, index, list, mentions }) {
  const { annotation } = editor;
  const labels = Object.entries(LABELS).map(([label, words]) => [label, `${words} (${label})`]);
  const reference = (caption, name, options) => {
    const onchange = (value) => editor.apply(relocated(editor.annotation, index, { [name]: value }));
    const unset = record[name] == null ? [[null, "none"]] : [];
    return field(caption, choice([...unset, ...options], record[name] ?? null, onchange, { name }));
  };
  const own = annotation.events[record.event_index];
  const toEvent = () => editor.reading.choose({ layer: "events", index: record.event_index });
  return [
    h(
      "div.fields",
      reference("Who", "entity_index", names(annotation)),
      reference("Where", "place_index", mentions(placeAt(annotation, record.event), record.place_index)),
      own && button("Its event and date", toEvent),
    ),
    h(
      "div.fields",
      ANCHORS.map((anchor) => list(`There ${anchor} “${eventWord(own ?? record.event)}”`, anchor, labels)),
    ),
  ];
}

export function event(form) {
  const { editor, record, set, type, list, mentions } = form;
  const { annotation } = editor;
  const lemma = h("input", {
    name: "lemma",
    value: record.lemma,
    oninput: ({ target }) => type(target, { lemma: target.value }),
  });
  const near = (each) =>
    checkbox(`only near ${annotation.places[each].text}`, record.near.includes(each), (on) => {
      set({ near: [...record.near.filter((other) => other !== each), ...(on ? [each] : [])] });
    });
  const places = mentions(placeAt(annotation, record), ...record.places);
  const placed = (indexes) => set({ places: indexes, near: record.near.filter((each) => indexes.includes(each)) });
  const roles = Object.entries(ROLES).map(([name, caption]) =>
    members(
      caption,
      record[name],
      names(annotation),
      (each) => annotation.entities[each].name,
      (indexes) => set({ [name]: indexes }),
    ),
  );
  return [
    h(
      "div.fields",
      field("When", date(form)),
      list(
        "Stance",
        "stance",
        editor.vocabulary.Stance.map((each) => [each, each]),
      ),
      list("According to", "speaker", [[null, "the writer"], ...names(annotation)]),
      field("Verb", lemma),
    ),
    members(
      "Where it happened",
      record.places,
      places,
      (each) => annotation.places[each].text,
      placed,
      record.places.map(near),
    ),
    h("div.fields", roles),
  ];
}

/** A typed date, which the server reads. The event is found again by its words, as editing goes on meanwhile. */
function date({ editor, record }) {
  const onchange = async ({ target }) => {
    const words = target.value.trim();
    try {
      const time = words ? await editor.awaiting(api("period", { words })) : { period: null };
      const index = editor.annotation.events.findIndex(
        (each) => each.start === record.start && each.lemma === record.lemma,
      );
      if (time.period) editor.times.push(time);
      if (index >= 0) editor.apply(changed(editor.annotation, { layer: "events", index }, { period: time.period }));
    } catch (error) {
      editor.refuse(error.message);
    }
  };
  return h("input", {
    name: "period",
    value: timeOf(editor, record),
    placeholder: "2021-05-03, or since 1990",
    onchange,
  });
}

/** A set of indexes: a box to untick for each, named by `nameOf`, and a list of `options` to add from. */
function members(caption, indexes, options, nameOf, onchange, ...more) {
  const boxes = indexes.map((index) =>
    checkbox(nameOf(index), true, () => onchange(indexes.filter((each) => each !== index))),
  );
  const others = [[null, "add…"], ...options.filter(([index]) => !indexes.includes(index))];
  const adding = choice(others, null, (index) => onchange([...indexes, index]), {
    name: caption,
    "aria-label": caption,
  });
  return h("fieldset.fields.members", h("legend", caption), boxes, more, adding);
}

export function entity({ editor, record, index, set, type, list }) {
  const name = h("input", {
    name: "name",
    value: record.name,
    oninput: ({ target }) => type(target, { name: target.value }),
  });
  const others = [[null, "nobody else"], ...names(editor.annotation).filter(([each]) => each !== index)];
  const join = (other) => editor.apply(...joined(editor.annotation, index, other));
  return h(
    "div.fields",
    field("Name", name),
    list(
      "Kind",
      "kind",
      editor.vocabulary.EntityKind.map((each) => [each, each]),
    ),
    field("Same as", choice(others, null, join, { name: "same" })),
    checkbox("A proper name", record.named, (named) => set({ named })),
  );
}
