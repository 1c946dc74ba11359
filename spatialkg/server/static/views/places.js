// A store's places: all on one map, or one with what the named queries say of it.

import { address, amend, entitle, go } from "../address.js";
import { button, counted, empty, h } from "../dom.js";
import { MapView } from "../map/map.js";
import { mappable } from "../map/wkt.js";
import { provenance } from "../reading/wording.js";
import { api, load, pages, request } from "../server.js";
import { citation, movement } from "./evidence.js";
import { item, Listing } from "./listing.js";
import { placesIn, resultsTable } from "./results.js";

/** The tabs: each has a title, and either a method with a row for its items, or the name of a query. */
const QUESTIONS = new Map([
  ["documents", { title: "Documents", method: "mentioning", row: mention }],
  ["parts", { title: "Documents on its parts", method: "mentioning", values: { parts: true }, row: mention }],
  ["containing", { title: "Lies in" }],
  ["inside", { title: "Contains" }],
  ["borders", { title: "Borders" }],
  ["around", { title: "Around" }],
  ["visitors", { title: "Who was here", method: "visitors", row: visit }],
]);

export function placesView() {
  const listing = new Listing({
    noun: "place",
    placeholder: "Name",
    ask: (values) => api("places", values),
    item: ({ iri, name, description, documents }) => {
      const count = documents > 0 && counted(documents, "document");
      return item(address("places", { iri }), name, count, description.slice(name.length + 2));
    },
    nothing: empty("No places yet", "Drop files on this page, or run “spatialkg build”."),
  });
  const map = new MapView((iri) => go("places", { iri }));
  const detail = h("div.detail");
  let question = "documents";

  function everywhere(places) {
    map.show(places.map(mappable));
    map.choose();
    return [h("div.bar", h("h2", "The most mentioned places")), map.element];
  }

  function one([place, { prefixes }]) {
    const answer = h("div.answer");
    const tabs = Array.from(QUESTIONS, ([name, { title }]) => button(title, () => ask(name), { name }));
    function ask(name) {
      question = name;
      for (const tab of tabs) tab.ariaPressed = tab.name === name;
      if (answer.isConnected) amend({ tab: name });
      const { method, values, row } = QUESTIONS.get(name);
      if (method) {
        const page = (offset) => api(method, { iri: place.iri, offset, ...values });
        map.show([mappable(place)]);
        return load(answer, Promise.resolve(), () =>
          pages(page, (items) => items.map(row), empty("None that is known")),
        );
      }
      const asked = request(`/queries/${name}?${new URLSearchParams({ place: `<${place.iri}>` })}`).then(
        async (response) => {
          const results = await response.json();
          return [results, await placesIn(results)];
        },
      );
      load(answer, asked, ([results, { places, note }]) => {
        if (answer.isConnected)
          map.show([mappable(place), ...places.filter(({ key }) => key !== place.iri)], [], { note });
        return results.results.bindings.length
          ? resultsTable(results, prefixes, { plain: true })
          : empty("None that is known");
      });
    }
    map.show([mappable(place)]);
    map.choose(place.iri);
    ask(question);
    entitle("places", place.name, "Places");
    const title = h("h2", place.name, h("span.quiet", place.description.slice(place.name.length + 2)));
    const all = h("a", { href: address("places") }, "All places");
    return [h("div.bar", title, all), map.element, h("div.tabs", tabs), answer];
  }

  function show({ iri, tab }) {
    if (QUESTIONS.has(tab)) question = tab;
    listing.show(address("places", { iri }), iri);
    if (iri) load(detail, Promise.all([api("place", { iri }), api("overview")]), one);
    else load(detail, api("most_mentioned"), everywhere);
  }

  return { element: listing.beside("places", detail), show };
}

function mention(cited) {
  return h("article.cited", h("p", citation(cited), provenance(cited)), cited.quote && h("blockquote", cited.quote));
}

function visit(seen) {
  const who = h("a", { href: address("timelines", { name: seen.entity }) }, h("b.entity", seen.name));
  const moves = seen.moves.map((move, index) => [index ? ", " : " ", movement(move)]);
  const what = h("span", who, moves, ` (“${seen.event}”)`);
  return h(
    "article.cited",
    h("p", what, h("span.quiet", seen.time ?? "undated"), citation(seen)),
    h("blockquote", seen.quote),
  );
}
