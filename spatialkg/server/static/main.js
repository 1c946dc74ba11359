// The workbench's frame. A view is { element, show(values) }, made on first use and then kept with its state.

import { address, currentAddress, go } from "./address.js";
import { counted, fill, h } from "./dom.js";
import { dropping } from "./dropping.js";
import { useBaseMap } from "./map/ground.js";
import { api, failure, load } from "./server.js";
import { conflictsView } from "./views/conflicts.js";
import { documentsView } from "./views/documents.js";
import { eventsView } from "./views/events.js";
import { pasteView } from "./views/paste.js";
import { placesView } from "./views/places.js";
import { sparqlView } from "./views/sparql.js";
import { timelinesView } from "./views/timelines.js";
import { verifyView } from "./views/verify.js";

const VIEWS = new Map([
  ["text", ["Tag text", pasteView]],
  ["documents", ["Documents", documentsView]],
  ["places", ["Places", placesView]],
  ["events", ["Events", eventsView]],
  ["timelines", ["Timelines", timelinesView]],
  ["conflicts", ["Conflicts", conflictsView]],
  ["verify", ["Verify", verifyView]],
  ["sparql", ["SPARQL", sparqlView]],
]);

const tabs = new Map(Array.from(VIEWS, ([name, [title]]) => [name, h("a", { href: address(name) }, title)]));
const made = new Map();
const main = h("main");
const store = h("div.store");

function route() {
  const { view, values } = currentAddress();
  const name = VIEWS.has(view) ? view : "text";
  const [title, make] = VIEWS.get(name);
  if (!made.has(name)) main.append(made.set(name, make()).get(name).element);
  for (const [each, { element }] of made) element.hidden = each !== name;
  for (const [each, tab] of tabs) tab.ariaCurrent = each === name ? "page" : null;
  tabs.get(name).href = address(name, values);
  document.title = `${title} · spatialkg`;
  made.get(name).show(values);
  load(store, api("overview"), ({ name, documents, places }) => [
    h("b", name),
    ` · ${counted(documents, "document")} · ${counted(places, "place")}`,
  ]);
}

function focusSearch(event) {
  const search = main.querySelector(":scope > :not([hidden]) [type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
}

const files = dropping(() => (currentAddress().view === "documents" ? route() : go("documents")));
const top = h("header.top", h("span.brand", "spatialkg"), h("nav", [...tabs.values()]), store, files.button);
fill(document.body, top, files.progress, main);
try {
  useBaseMap(await api("base_map"));
  addEventListener("hashchange", route);
  addEventListener("keydown", focusSearch);
  route();
} catch (error) {
  fill(main, failure(error));
}
