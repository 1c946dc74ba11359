// The table of events: filters, and a map, a histogram and rows that narrow each other.

import { address, entitle, go } from "../address.js";
import { button, counted, empty, field, fill, form, h, pager } from "../dom.js";
import { MapView } from "../map/map.js";
import { api, download, failure, load } from "../server.js";
import { citation } from "./evidence.js";

const FILTERS = {
  place: ["In", "Kenya"],
  start: ["From", "2021-05"],
  end: ["To", "2021-06-30"],
  who: ["Person", "Otieno"],
  what: ["Word", "flood"],
};
const FORMATS = { csv: "CSV", geojson: "GeoJSON", jsonl: "JSON Lines" };
const PARTIAL_MS = 700;

export function eventsView() {
  const inputs = Object.entries(FILTERS).map(([name, [caption, example]]) =>
    field(caption, h("input", { name, placeholder: `e.g. ${example}` })),
  );
  const filters = form(
    "bar.filters",
    () => go("events", Object.fromEntries(new FormData(filters))),
    inputs,
    h("button.primary", "Filter"),
  );
  const map = new MapView((spot) => narrow({ spot: spot === asked.spot ? "" : spot }));
  const [body, histogram, status] = [h("div.beside"), h("div.histogram"), h("span.status")];
  let asked = {};
  let fitted = null;
  let timer;

  const request = () => ({ filters: asked, spot: asked.spot, bar: asked.bar });
  const narrow = (changes) => go("events", { ...asked, ...changes });

  function bars({ bars, undated }) {
    const most = Math.max(1, ...bars.map(({ count }) => count));
    const bar = ({ label, count }) => {
      const title = `${label}: ${counted(count, "event")}`;
      const attributes = {
        title,
        "aria-label": title,
        name: label,
        "aria-pressed": String(label === asked.bar),
        disabled: !count,
      };
      const column = h("span");
      column.style.height = count ? `max(3px, ${(100 * count) / most}%)` : 0;
      return button(column, () => narrow({ bar: label === asked.bar ? "" : label }), attributes);
    };
    const facts = [
      bars.length > 0 && `at most ${most.toLocaleString("en")}`,
      undated > 0 && `${undated.toLocaleString("en")} without such a date`,
    ];
    const axis = [bars[0]?.label, facts.filter(Boolean).join(" · "), bars.at(-1)?.label].map((each) => h("span", each));
    return fill(
      histogram,
      h("div.columns-of-time", { role: "group", "aria-label": "Events over time" }, bars.map(bar)),
      h("p", axis),
    );
  }

  function row(event) {
    const pick = () => {
      for (const each of body.querySelectorAll(".cited")) each.classList.toggle("chosen", each === element);
      for (const each of histogram.querySelectorAll("button")) each.classList.toggle("chosen", each.name === event.bar);
      map.choose(event.spot);
    };
    const where = [...new Set([event.place, event.admin1, event.country])].filter(Boolean).join(", ");
    const hedge = [event.certainty === "probYES" && "probably", event.is_near ? "near" : "in"]
      .filter(Boolean)
      .join(" ");
    const what = h(
      "span",
      event.who && [h("b.entity", event.who), " · "],
      h("i", event.word),
      ` ${hedge} `,
      h("b.place", where),
    );
    const when = event.dated_by === "document" ? `written ${event.dated_as}` : (event.dated_as ?? "undated");
    const heading = h("p", what, h("span.quiet", when), citation(event));
    const element = h("article.cited", { onclick: pick, onfocusin: pick }, heading, h("blockquote", event.quote));
    return element;
  }

  function dots({ spots, all_spots: all, unplaced }) {
    const notes = [
      all > spots.length && `Only the busiest ${spots.length} of ${all} places`,
      unplaced > 0 && `${counted(unplaced, "event")} without a position`,
    ];
    const extent = spots.length ? address("events", { ...asked, spot: "", bar: "" }) : null;
    const named = spots.map((spot) => ({
      ...spot,
      description: `${spot.name}: ${counted(spot.count, "event")}`,
      uncertainty_m: null,
    }));
    map.show(named, [], { fit: extent !== fitted, note: notes.filter(Boolean).join(" · ") });
    map.choose(asked.spot);
    return extent;
  }

  function table(page) {
    if (page.partial) timer = setTimeout(() => body.checkVisibility() && refresh(page.offset), PARTIAL_MS);
    const extent = dots(page);
    fitted = page.partial ? null : extent;
    const chips = [
      ["spot", asked.spot?.split(",").slice(2).join()],
      ["bar", asked.bar],
    ].map(
      ([name, words]) =>
        words && button(`${words} ×`, () => narrow({ [name]: "" }), { class: "chip", title: "Show the others too" }),
    );
    const save = ([format, title]) =>
      button(
        title,
        () => load(status, api("events_file", { ...request(), format }), (text) => download(`events.${format}`, text)),
        { disabled: page.partial },
      );
    const total = h(
      "span.total",
      { role: "status" },
      counted(page.total, "event"),
      page.partial && " so far. Still reading…",
    );
    const list = h(
      "div.scroll",
      page.items.map(row),
      pager(page, turn),
      page.notes.map((note) => h("p.hint", note)),
    );
    if (page.stopped) list.prepend(failure({ message: page.stopped }));
    else if (!page.total && !page.partial)
      list.prepend(empty("No events", "No text in the store places such an event."));
    return [
      h("div.answer", bars(page), h("div.tabs", chips, total, status, Object.entries(FORMATS).map(save)), list),
      map.element,
    ];
  }

  function turn(offset) {
    clearTimeout(timer);
    return load(body, api("events", { ...request(), offset }), table);
  }

  /** Read the page again, as more has been found, without losing the reader's place in it. */
  async function refresh(offset) {
    const { scrollTop } = body.querySelector(".scroll");
    await turn(offset);
    body.querySelector(".scroll")?.scrollTo(0, scrollTop);
  }

  function show(values) {
    asked = Object.fromEntries(
      [...Object.keys(FILTERS), "spot", "bar"].map((name) => [name, values[name]?.trim() ?? ""]),
    );
    for (const name of Object.keys(FILTERS)) filters.elements[name].value = asked[name];
    entitle(
      "events",
      Object.keys(FILTERS)
        .map((name) => asked[name])
        .filter(Boolean)
        .join(", "),
      "Events",
    );
    turn(0);
  }

  return { element: h("div.detail", filters, body), show };
}
