// A store's documents: each as it was read, or in the editor.

import { address, currentAddress } from "../address.js";
import { button, empty, fill, h, pager } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { Reading } from "../reading/reading.js";
import { api, download, load } from "../server.js";
import { evidenceCard } from "./evidence.js";
import { item, Listing } from "./listing.js";

export function documentsView() {
  const listing = new Listing({
    noun: "document",
    placeholder: "Name, date, place or person",
    ask: (values) => api("documents", values),
    item: ({ iri, id, source, date, corrected, structured }) => {
      const detail = [date, !source.endsWith(id) && source].filter(Boolean).join(" · ");
      return item(address("documents", { iri }), id, detail, corrected ? "corrected" : structured && "data");
    },
    nothing: empty("No documents yet", "Add some with “spatialkg build”, or from the tab Tag text."),
  });
  const reading = new Reading();
  const detail = h("div.detail");
  const bar = h("div.bars");
  let editor = null;
  let opened = {};

  /** Show a text. The editor hands back the document as it is stored whenever that may have changed. */
  function present(stored, cited) {
    editor = reading.inspect = null;
    reading.open(stored, cited);
    const status = h("span.status", { role: "status" });
    const edit = () => {
      editor = new Editor(reading, stored, (now, message) => {
        present(now).append(message ?? "");
        listing.refresh();
      });
      fill(bar, heading(stored, editor.controls), editor.toolbar);
    };
    const revert = () => {
      if (!confirm("Discard all the corrections of this document?")) return;
      load(status, api("revert", { iri: stored.iri, revision: stored.revision }), (now) => {
        if (opened.iri === now.iri) present(now);
        listing.refresh();
      });
    };
    const actions = [
      stored.corrected && button("Revert", revert, { title: "Go back to the tagger's annotation" }),
      button("SpatialML", () => exported(status, `${stored.id}.spatialml`, { iri: stored.iri })),
      button("Edit", edit, { class: "primary" }),
    ];
    fill(bar, heading(stored, status, actions));
    return status;
  }

  function show(values) {
    const { iri = "", id = "", quote = "", start } = values;
    if (editor && address("documents", values) === opened.address) return;
    if (editor?.dirty && !confirm("Leave this document and lose the unsaved edits?")) {
      return location.replace(opened.address);
    }
    editor = null;
    listing.show(address("documents", { iri }));
    const asked = iri || id ? api("document", { iri, id, quote }) : Promise.resolve(null);
    load(detail, asked, (stored) => {
      opened = { iri: stored?.iri, address: address("documents", values) };
      if (!stored) return empty("Choose a document", "Press / to search, then Down and Enter.");
      listing.mark(address("documents", { iri: stored.iri }));
      if (stored.structured) return [heading(stored), claims(stored.iri)];
      present(stored, { quote, start: Number(start) || 0 });
      // Only once the text is on the page can it scroll to the quote.
      requestAnimationFrame(() => reading.choose(reading.choice));
      return [bar, reading.element];
    });
  }

  addEventListener("beforeunload", (event) => editor?.dirty && event.preventDefault());
  addEventListener("keydown", (event) => currentAddress().view === "documents" && editor?.press(event));
  const status = h("span.status");
  const corrections = button("Export all corrections", () => exported(status, "corrections.spatialml", {}));
  return { element: h("div.split", listing.sidebar(corrections, status), detail), show };
}

function exported(status, name, values) {
  load(status, api("spatialml", values), (xml) => download(name, xml));
}

function heading({ id, date, url, corrected }, ...actions) {
  const link = /^https?:\/\//i.test(url ?? "") && { href: url, target: "_blank", rel: "noreferrer" };
  return h(
    "div.bar",
    h("h2", id, date && h("span.quiet", date), url && (link ? h("a", link, url) : h("span.quiet", url))),
    corrected && h("span.tag", "corrected"),
    actions,
  );
}

/** What a table or a map states. */
function claims(iri) {
  const element = h("div.scroll");
  const turn = (offset) =>
    load(element, api("claims", { iri, offset }), (page) =>
      page.total ? [page.items.map(evidenceCard), pager(page, turn)] : empty("It states no relations"),
    );
  turn(0);
  return element;
}
