// Claims that cannot all be true, side by side.

import { checkbox, empty, h } from "../dom.js";
import { api } from "../server.js";
import { evidenceCard } from "./evidence.js";
import { Listing } from "./listing.js";

const KINDS = {
  topology: "How places lie",
  offset: "Direction or distance",
  whereabouts: "Whereabouts",
  order: "Order of events",
};

export function conflictsView() {
  let possible = true;
  const listing = new Listing({
    noun: "conflict",
    placeholder: "Words, place or document",
    ask: (values) => api("conflicts", { ...values, possible }),
    item: conflict,
    nothing: empty("No conflicts", "The documents agree with each other and with the gazetteer."),
  });
  const namesakes = checkbox("Also between namesakes", possible, (checked) => {
    possible = checked;
    listing.refresh(0);
  });
  listing.results.classList.add("scroll");
  const bar = h("div.bar", h("h2", "Claims that cannot all be true"), namesakes, listing.search);
  return { element: h("div.detail", bar, listing.results), show: () => listing.refresh() };
}

function conflict({ kind, claims, explanation, possible }) {
  return h(
    "section.conflict",
    h("h3", KINDS[kind] ?? kind, possible && h("span.tag", "only if the namesakes are one")),
    h("div.abreast", claims.map(evidenceCard)),
    h("p.why", explanation.join(" ")),
  );
}
