// A store's documents: each as it was read, or in the editor.

import { address, amend, currentAddress, entitle, go } from "../address.js";
import { button, empty, fill, h } from "../dom.js";
import { Editor } from "../editor/editor.js";
import { Reading } from "../reading/reading.js";
import { columns, provenance } from "../reading/wording.js";
import { api, download, load, pages } from "../server.js";
import { evidenceCard } from "./evidence.js";
import { item, Listing } from "./listing.js";

export function documentsView() {
  const listing = new Listing({
    noun: "document",
    placeholder: "Name, date, place or person",
    ask: (values) => api("documents", values),
    item: ({ iri, id, source, date, corrected, structured, opening, matched }) => {
      const about = [date, !source.endsWith(id) && source].filter(Boolean).join(" · ");
      const tag = corrected ? "corrected" : structured && "data";
      return item(address("documents", { iri }), id, tag, about, opening, matched && `Names ${matched}`);
    },
    nothing: empty(
      "No documents yet",
      "Drop files on this page, paste a text under Tag text, or run “spatialkg build”.",
    ),
  });
  const reading = new Reading();
  const detail = h("div.detail");
  const bar = h("div.bars");
  let editor = null;
  let opened = {};
  reading.onturn = (at) => amend({ at: at || null });

  /** Show a text. The editor hands back the document as it is stored whenever that may have changed. */
  function present(stored, cited) {
    editor = reading.inspect = null;
    reading.element.classList.remove("editing");
    reading.open(stored, cited);
    const status = h("span.status", { role: "status" });
    const again = (now, message = "") => {
      listing.refresh();
      if (now) return opened.iri === now.iri && present(now, { at: reading.part.start }).append(message);
      editor = null;
      go("documents");
    };
    const edit = (vocabulary) => {
      if (!status.isConnected) return;
      reading.element.classList.add("editing");
      editor = new Editor(reading, stored, vocabulary, again);
      fill(bar, heading(stored, editor.controls), editor.toolbar);
    };
    const revert = () => {
      if (!confirm("Discard all the corrections of this document?")) return;
      load(status, api("revert", { iri: stored.iri, revision: stored.revision }), again);
    };
    const actions = [
      removal(stored, status),
      stored.corrected && button("Revert", revert, { title: "Go back to the tagger's annotation" }),
      button("SpatialML", () => exported(status, `${stored.id}.spatialml`, { iri: stored.iri })),
      button("Edit", () => load(status, api("vocabulary"), edit), { class: "primary" }),
    ];
    fill(bar, heading(stored, status, actions), columns(stored.annotation));
    return status;
  }

  function show({ at, ...values }) {
    const { iri = "", id = "", quote = "", start = 0, about } = values;
    if (editor && address("documents", values) === opened.address) return entitle("documents", opened.id, "Documents");
    if (editor?.dirty && !confirm("Leave this document and lose the unsaved edits?")) {
      return location.replace(opened.address);
    }
    editor = null;
    listing.show(address("documents", { iri }), iri || id);
    const asked = iri || id ? api("document", { iri, id, quote }) : Promise.resolve(null);
    load(detail, asked, (stored) => {
      opened = { iri: stored?.iri, id: stored?.id, address: address("documents", values) };
      if (!stored)
        return empty("Choose a document", "Press / to search, then Down and Enter. Drop files here to add them.");
      entitle("documents", stored.id, "Documents");
      listing.mark(address("documents", { iri: stored.iri }));
      if (stored.structured) return structured(stored);
      present(stored, { quote, about, start: Number(start), at: at && Number(at) });
      // Only once the text is on the page can it scroll to the quote.
      requestAnimationFrame(() => reading.choose(reading.choice));
      return [bar, reading.element];
    });
  }

  addEventListener("beforeunload", (event) => editor?.dirty && event.preventDefault());
  addEventListener("keydown", (event) => currentAddress().view === "documents" && editor?.press(event));
  const status = h("span.status");
  const corrections = button("Export all corrections", () => exported(status, "corrections.spatialml", {}));
  return { element: listing.beside("documents", detail, corrections, status), show };
}

function exported(status, name, values) {
  load(status, api("spatialml", values), (xml) => download(name, xml));
}

function removal({ iri, id }, status) {
  const remove = () => {
    if (!confirm(`Remove “${id}”, with its corrections, from the store?`)) return;
    load(status, api("remove", { iri }), () => go("documents"));
  };
  return button("Remove", remove, { class: "danger" });
}

function heading(stored, ...actions) {
  return h("div.bar", h("h2", stored.id, provenance(stored)), stored.corrected && h("span.tag", "corrected"), actions);
}

/** What a table or a map states. */
function structured(stored) {
  const status = h("span.status");
  const ask = (offset) => api("claims", { iri: stored.iri, offset });
  const claims = pages(ask, (items) => items.map(evidenceCard), empty("It states no relations"));
  return [heading(stored, status, removal(stored, status)), claims];
}
