// The SPARQL editor, with the named queries, and results as a table or on a map.

import { go } from "../address.js";
import { button, counted, empty, field, fill, form, h } from "../dom.js";
import { MapView } from "../map/map.js";
import { api, download, load, request } from "../server.js";
import { placesIn, resultsTable } from "./results.js";

const FIRST_QUERY = `# The places that most documents mention. The usual prefixes are declared.
SELECT ?name (COUNT(?document) AS ?documents) ?place WHERE {
  ?document skg:mentions ?place .
  ?place rdfs:label ?name .
}
GROUP BY ?place ?name
ORDER BY DESC(?documents) ?name
LIMIT 100`;
const ACCEPT = "application/sparql-results+json, text/turtle;q=0.9";
const SHOWN_CHARACTERS = 200_000;

export function sparqlView() {
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && editor.requestSubmit();
  const oninput = () => named && choose(null);
  const text = h("textarea.code", { "aria-label": "Query", spellcheck: "false", onkeydown, oninput }, FIRST_QUERY);
  const parameters = h("div.parameters");
  const library = h("div.results");
  const output = h("div.answer", empty("Run a query", "Ctrl+Enter runs it. Choose a named query on the left."));
  const map = new MapView((iri) => iri && go("places", { iri }));
  let named = null;
  let onMap = false;

  /** Take up a named query; or none, once the user edits its text. */
  function choose(query) {
    named = query;
    for (const each of library.children) each.ariaCurrent = each.name === query?.name ? "true" : null;
    const input = ({ name, help, required, default: value }) =>
      field(required ? name : `${name} (optional)`, h("input", { name, required, value, placeholder: help, title: help }));
    fill(parameters, query?.parameters.map(input));
    if (!query) return;
    text.value = query.text;
    if (query.parameters.some(({ required }) => required)) parameters.querySelector("input").focus();
    else run();
  }

  async function answered() {
    const query = named;
    let body = text.value;
    if (query) {
      body = (await api("bind", { name: query.name, values: Object.fromEntries(new FormData(editor)) })).text;
      if (named === query) text.value = body;
    }
    const began = performance.now();
    const [response, { prefixes }] = await Promise.all([post(body, ACCEPT), api("overview")]);
    const results = await (response.headers.get("content-type").includes("json") ? response.json() : response.text());
    const notice = response.headers.get("x-spatialkg-notice");
    return { body, results, prefixes, notice, milliseconds: Math.round(performance.now() - began) };
  }

  function run() {
    load(output, answered(), (answer) => {
      const { results, notice } = answer;
      const shown = typeof results === "string" ? triples(results) : results.results ? rows(answer) : truth(results);
      return [notice && h("p.hint", notice), shown];
    });
  }

  function rows({ body, results, prefixes, milliseconds }) {
    const count = results.results.bindings.length;
    const [pane, status] = [h("div.answer"), h("span.status")];
    const tabs = [button("Table", () => turn(false)), button("Map", () => turn(true))];
    function mapped(places) {
      map.show(places);
      return places.length ? map.element : empty("Nothing to map", "Select a place, a geometry, or ?lat and ?lon.");
    }
    function turn(toMap) {
      onMap = toMap;
      tabs.forEach((tab, i) => (tab.ariaPressed = Boolean(i) === toMap));
      if (toMap && count) load(pane, placesIn(results), mapped);
      else load(pane, Promise.resolve(), () => (count ? resultsTable(results, prefixes) : empty("No results")));
    }
    turn(onMap);
    const csv = () => post(body, "text/csv").then((response) => response.blob());
    const save = button("CSV", () => load(status, csv(), (file) => download("results.csv", file)));
    const size = h("span.total", { role: "status" }, `${counted(count, "row")} in ${milliseconds} ms`);
    return [h("div.tabs", tabs, size, status, save), pane];
  }

  const offer = (query) =>
    h("button.item", { name: query.name, onclick: () => choose(query) }, h("b", query.name), h("span.quiet", query.summary));
  load(library, request("/queries").then((response) => response.json()), (queries) => queries.map(offer));
  const editor = form("query", run, text, h("div.bar", parameters, h("button.primary", { title: "Ctrl+Enter" }, "Run")));
  const sidebar = h("aside.sidebar", h("h3", "Named queries"), library);
  return { element: h("div.split", sidebar, h("div.detail", editor, output)), show() {} };
}

function post(body, accept) {
  return request("/sparql", { method: "POST", body, headers: { "Content-Type": "application/sparql-query", accept } });
}

function truth({ boolean }) {
  return h(`div.verdict.${boolean ? "supported" : "refuted"}`, { role: "status" }, h("strong", String(boolean)));
}

function triples(turtle) {
  const cut = turtle.length > SHOWN_CHARACTERS && "Only the beginning is shown.";
  const save = button("Turtle", () => download("results.ttl", turtle));
  return [h("div.tabs", h("span.total", cut), save), h("pre.scroll", turtle.slice(0, SHOWN_CHARACTERS))];
}
