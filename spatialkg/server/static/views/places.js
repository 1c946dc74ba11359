// A store's places: all on one map, or one with what the named queries say of it.

import { address, go } from "../address.js";
import { button, counted, empty, h } from "../dom.js";
import { MapView } from "../map/map.js";
import { mappable } from "../map/wkt.js";
import { api, load, request } from "../server.js";
import { item, Listing } from "./listing.js";
import { placesIn, resultsTable } from "./results.js";

const QUESTIONS = {
  documents: "Documents",
  containing: "Lies in",
  inside: "Contains",
  borders: "Borders",
  around: "Around",
  "who-was-in": "Who was here",
};

export function placesView() {
  const listing = new Listing({
    noun: "place",
    placeholder: "Name",
    ask: (values) => api("places", values),
    item: ({ iri, name, description, documents }) => {
      const count = documents > 1 && counted(documents, "document");
      return item(address("places", { iri }), name, description.slice(name.length + 2), count);
    },
    nothing: empty("No places yet", "Add documents with “spatialkg build”."),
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
    const tabs = Object.entries(QUESTIONS).map(([name, title]) => button(title, () => ask(name), { name }));
    function ask(name) {
      question = name;
      for (const tab of tabs) tab.ariaPressed = tab.name === name;
      const asked = request(`/queries/${name}?${new URLSearchParams({ place: `<${place.iri}>` })}`).then(
        async (response) => {
          const results = await response.json();
          return [results, await placesIn(results)];
        },
      );
      load(answer, asked, ([results, others]) => {
        if (answer.isConnected) map.show([mappable(place), ...others.filter(({ key }) => key !== place.iri)]);
        return results.results.bindings.length ? resultsTable(results, prefixes) : empty("None that is known");
      });
    }
    map.show([mappable(place)]);
    map.choose(place.iri);
    ask(question);
    const title = h("h2", place.name, h("span.quiet", place.description.slice(place.name.length + 2)));
    const all = h("a", { href: address("places") }, "All places");
    return [h("div.bar", title, all), map.element, h("div.tabs", tabs), answer];
  }

  function show({ iri }) {
    listing.show(address("places", { iri }));
    if (iri) load(detail, Promise.all([api("place", { iri }), api("overview")]), one);
    else load(detail, api("most_mentioned"), everywhere);
  }

  return { element: h("div.split", listing.sidebar(), detail), show };
}
