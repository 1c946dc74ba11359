// Where someone was, in order, with the sentences that say so and the route on a map.

import { address, entitle, go } from "../address.js";
import { button, checkbox, counted, empty, form, h, paged } from "../dom.js";
import { MapView } from "../map/map.js";
import { labels } from "../reading/wording.js";
import { api, download, load } from "../server.js";
import { citation, movement } from "./evidence.js";
import { item, Listing } from "./listing.js";

const SIGHTINGS = 100;

export function timelinesView() {
  const listing = new Listing({
    noun: "name",
    placeholder: "Person, group or thing",
    ask: (values) => api("entities", values),
    item: ({ name, documents }) => item(address("timelines", { name }), name, null, counted(documents, "document")),
    nothing: empty("No whereabouts yet", "No document says who was where."),
  });
  const detail = h("div.detail");
  const body = h("div.beside");
  const map = new MapView((iri) => choose(iri)?.scrollIntoView({ block: "nearest" }));

  function choose(iri) {
    map.choose(iri);
    const rows = [...body.querySelectorAll(".sighting")];
    for (const row of rows) row.classList.toggle("chosen", row.dataset.place === iri);
    return rows.find((row) => row.dataset.place === iri);
  }

  function sighting(seen) {
    const pick = () => choose(seen.place_iri);
    return h(
      seen.disputed ? "div.sighting.disputed" : "div.sighting",
      { "data-place": seen.place_iri, onclick: pick, onfocusin: pick },
      h("time", seen.time ?? "undated"),
      h(
        "div",
        h(
          "p",
          movement(seen),
          seen.speaker && `, says ${seen.speaker}`,
          seen.disputed && h("span.tag.warning", "set aside"),
        ),
        h("blockquote", seen.quote),
        h("p", labels(seen), citation(seen)),
      ),
    );
  }

  function tracks(timeline) {
    if (!timeline.tracks.length) return empty("Nothing is known", "No document says where they were then.");
    map.show(...features(timeline));
    const rows = timeline.tracks.flatMap((track) => track.sightings.map((seen) => ({ track, seen })));
    const section = ([{ name, kind, last_seen }, own]) => [
      h(
        "h3",
        name,
        h("span.tag", kind),
        last_seen && h("span.quiet", `probably still ${last_seen.near ? "near" : "at"} ${last_seen.place}`),
      ),
      own.map(({ seen }) => sighting(seen)),
    ];
    const list = paged(rows, SIGHTINGS, (shown) =>
      Array.from(
        Map.groupBy(shown, ({ track }) => track),
        section,
      ),
    );
    const apart = timeline.tracks.length > 1 && h("p.hint", "Namesakes in different documents are kept apart.");
    return [h("div.scroll", apart, list), map.element];
  }

  function show({ name, at = "", merge }) {
    listing.show(address("timelines", { name }), name);
    load(detail, Promise.resolve(), () => {
      if (!name) return empty("Choose a name", "See where someone was, in order, and which sentences say so.");
      const when = h("input", { value: at, placeholder: "Any time, or 2021-05-03", "aria-label": "When" });
      const ask = (together) => go("timelines", { name, at: when.value.trim(), merge: together && "1" });
      const title = h("h2", name);
      let route = null;
      const save = button("GeoJSON", () => download("timeline.geojson", JSON.stringify(route)), { disabled: true });
      load(body, api("timeline", { name, at, merge: Boolean(merge) }), (timeline) => {
        if (name.includes("://") && timeline.tracks.length) title.textContent = timeline.tracks[0].name;
        entitle("timelines", title.textContent, "Timelines");
        [route, save.disabled] = [timeline.route, false];
        return tracks(timeline);
      });
      const together = checkbox("Namesakes are one", Boolean(merge), ask);
      return [form("bar", () => ask(merge), title, together, when, h("button", "Show"), save), body];
    });
  }

  return { element: listing.beside("timelines", detail), show };
}

/** A marker for each place of the route, with when it was first reached, and an arrow for each leg. */
function features({ route }) {
  const stops = route.features.filter(({ geometry }) => geometry.type === "Point");
  const places = Array.from(
    Map.groupBy(stops, ({ properties }) => properties.place_iri),
    ([key, visits]) => {
      const { properties, geometry } = visits[0];
      const [lon, lat] = geometry.coordinates;
      return { key, lat, lon, name: properties.place, note: properties.time, uncertainty_m: properties.uncertainty_m };
    },
  );
  const legs = stops.flatMap(({ properties }, i) =>
    properties.order > 1 ? { from: stops[i - 1].properties.place_iri, to: properties.place_iri, kind: "leg" } : [],
  );
  return [places, legs];
}
