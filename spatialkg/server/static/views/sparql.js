// The SPARQL editor, with the named queries, and results as a table or on a map.

import { go, keep, kept, recall } from "../address.js";
import { button, counted, empty, field, fill, form, h, submitting } from "../dom.js";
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
  const oninput = () => keep(draft(), text.value);
  const text = h("textarea.code", { "aria-label": "Query", spellcheck: "false", onkeydown: submitting, oninput });
  const stop = button("Stop", () => running.abort(), { hidden: true });
  const restore = button("Undo my changes", () => (text.value = named.text) && oninput(), { hidden: true });
  const parameters = h("div.parameters");
  const library = h("div.results");
  const output = h("div.answer");
  const map = new MapView((iri) => iri && go("places", { iri }));
  let named = null;
  let onMap = false;
  let running = new AbortController();

  /** The name under which the text is kept: the user's own query and each named one have theirs. */
  const draft = () => `query ${named?.name ?? ""}`;

  /** Take up a named query, or with null the user's own. */
  function choose(query) {
    named = query;
    keep("query chosen", query?.name ?? "");
    for (const each of library.children) each.ariaCurrent = each.name === (query?.name ?? "") ? "true" : null;
    const input = ({ name, help, required, default: value }) => {
      const control = kept(`${draft()} ${name}`, h("input", { name, required, value, placeholder: help, title: help }));
      return field(required ? name : `${name} (optional)`, control);
    };
    fill(parameters, query?.parameters.map(input));
    text.value = recall(draft()) ?? query?.text ?? FIRST_QUERY;
    restore.hidden = !query;
    running.abort();
    load(output, Promise.resolve(), () => empty("Run a query", "Ctrl+Enter runs it. Named queries are in the list."));
  }

  function pick(query) {
    choose(query);
    if (query?.parameters.some(({ required }) => required)) parameters.querySelector("input").focus();
    else if (query) run();
  }

  async function answered(signal) {
    let body = text.value;
    if (named)
      body = (await api("bind", { name: named.name, text: body, values: Object.fromEntries(new FormData(editor)) }))
        .text;
    const began = performance.now();
    const [response, { prefixes }] = await Promise.all([post(body, ACCEPT, signal), api("overview")]);
    const results = await (response.headers.get("content-type").includes("json") ? response.json() : response.text());
    const notice = response.headers.get("x-spatialkg-notice");
    return { body, results, prefixes, notice, milliseconds: Math.round(performance.now() - began) };
  }

  async function run() {
    running.abort();
    const own = (running = new AbortController());
    stop.hidden = false;
    await load(output, answered(own.signal), (answer) => {
      const { results, notice } = answer;
      const shown = typeof results === "string" ? triples(results) : results.results ? rows(answer) : truth(results);
      return [notice && h("p.hint", notice), shown];
    });
    if (own === running) stop.hidden = true;
  }

  function rows({ body, results, prefixes, milliseconds }) {
    const count = results.results.bindings.length;
    const [pane, status] = [h("div.answer"), h("span.status")];
    const tabs = [button("Table", () => turn(false)), button("Map", () => turn(true))];
    function mapped({ places, note }) {
      map.show(places, [], { note });
      return places.length ? map.element : empty("Nothing to map", "Select a place, a geometry, or ?lat and ?lon.");
    }
    function turn(toMap) {
      onMap = toMap;
      tabs.forEach((tab, i) => (tab.ariaPressed = Boolean(i) === toMap));
      if (toMap && count) load(pane, placesIn(results), mapped);
      else load(pane, Promise.resolve(), () => (count ? resultsTable(results, prefixes) : empty("No results")));
    }
    turn(onMap);
    const forExcel = (file) => new Blob(["\ufeff", file]);
    const csv = () => post(body, "text/csv").then((response) => response.blob());
    const save = button("CSV", () => load(status, csv(), (file) => download("results.csv", forExcel(file))));
    const size = h("span.total", { role: "status" }, `${counted(count, "row")} in ${milliseconds} ms`);
    return [h("div.tabs", tabs, size, status, save), pane];
  }

  const offer = (query, title, summary) =>
    h("button.item", { name: query?.name, onclick: () => pick(query) }, h("b", title), h("span.quiet", summary));
  const actions = [restore, stop, h("button.primary", { title: "Ctrl+Enter" }, "Run")];
  const editor = form("query", run, text, h("div.bar", parameters, actions));
  const chosen = recall("query chosen");
  choose(null);
  load(
    library,
    request("/queries").then((response) => response.json()),
    (queries) => {
      const offers = [
        offer(null, "Your own query", "It is kept while you use the others."),
        queries.map((each) => offer(each, each.name, each.summary)),
      ];
      fill(library, offers);
      if (chosen) choose(queries.find(({ name }) => name === chosen) ?? null);
      else library.firstChild.ariaCurrent = "true";
      return offers;
    },
  );
  const sidebar = h("aside.sidebar", h("h3", "Named queries"), library);
  return { element: h("div.split", sidebar, h("div.detail", editor, output)), show() {} };
}

function post(body, accept, signal) {
  return request("/sparql", {
    method: "POST",
    body,
    signal,
    headers: { "Content-Type": "application/sparql-query", accept },
  });
}

function truth({ boolean }) {
  return h(`div.verdict.${boolean ? "supported" : "refuted"}`, { role: "status" }, h("strong", String(boolean)));
}

function triples(turtle) {
  const cut = turtle.length > SHOWN_CHARACTERS && "Only the beginning is shown.";
  const save = button("Turtle", () => download("results.ttl", turtle));
  return [h("div.tabs", h("span.total", cut), save), h("pre.scroll", turtle.slice(0, SHOWN_CHARACTERS))];
}
