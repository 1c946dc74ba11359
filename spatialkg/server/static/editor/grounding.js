// Choosing the gazetteer entry that a mention means, or giving its position.

import { button, checkbox, field, form, h } from "../dom.js";
import { percent } from "../reading/wording.js";
import { api, load } from "../server.js";
import { grounded, mentionsOf, UNGROUNDED } from "./edits.js";

export function groundingOf(editor, index) {
  const place = editor.annotation.places[index];
  const mentions = mentionsOf(editor.annotation, index).length;
  const probabilities = new Map((place.alternatives ?? []).map((each) => [each.gazref, each.probability]));
  const name = h("input", { type: "search", value: place.name ?? place.text, "aria-label": "Name in the gazetteer" });
  const list = h("div.candidates");
  const ground = (fields) => editor.apply(grounded(editor.annotation, index, fields, editor.everywhere));

  function candidate({ name, description, population, fields }) {
    const { gazref } = fields;
    const onclick = () => {
      editor.entries[gazref] ??= { name, description };
      ground(fields);
    };
    const facts = [
      population > 0 && `pop. ${population.toLocaleString("en")}`,
      probabilities.has(gazref) && percent(probabilities.get(gazref)),
    ];
    const attributes = { type: "button", name: gazref, "aria-pressed": String(gazref === place.gazref), onclick };
    return h("button.row", attributes, description, h("span.quiet", facts.filter(Boolean).join(" · ")));
  }

  function offered(found) {
    const rank = ({ fields }) => probabilities.get(fields.gazref) ?? -1;
    const current = editor.entries[place.gazref];
    const listed = found.some(({ fields }) => fields.gazref === place.gazref);
    return [
      current && !listed && h("p.row", { "aria-current": "true" }, current.description),
      found.toSorted((a, b) => rank(b) - rank(a)).map(candidate),
      !found.length && h("p.quiet", "No entry has this name. Try another, such as “Paris, Texas”."),
    ];
  }

  function search(words) {
    load(list, api("candidates", { name: words }), (found) => offered(editor.candidates.set(words, found).get(words)));
  }

  function coordinate(caption, key, most) {
    const oninput = ({ target }) => {
      const fields = { [key]: target.value ? target.valueAsNumber : null, uncertainty_m: null };
      editor.type(target, grounded(editor.annotation, index, fields, editor.everywhere));
    };
    const attributes = { name: key, type: "number", min: -most, max: most, step: "any", value: place[key], oninput };
    return field(caption, h("input", attributes));
  }

  if (editor.candidates.has(name.value))
    list.append(...offered(editor.candidates.get(name.value)).flat().filter(Boolean));
  else if (place.form === "NAM") search(name.value);
  return [
    form(
      "fields.lookup",
      () => search(name.value),
      name,
      h("button", "Look up"),
      place.gazref && button("Not in the gazetteer", () => ground(UNGROUNDED)),
      mentions > 1 &&
        checkbox(`All ${mentions} mentions`, editor.everywhere, (checked) => (editor.everywhere = checked)),
    ),
    list,
    !place.gazref && h("div.fields", coordinate("Latitude", "lat", 90), coordinate("Longitude", "lon", 180)),
  ];
}
