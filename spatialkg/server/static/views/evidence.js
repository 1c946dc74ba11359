// A statement with the sentence that makes it.

import { address } from "../address.js";
import { h } from "../dom.js";
import { percent } from "../reading/wording.js";

const CITED_CHARACTERS = 400;
const MOVEMENTS = { to: "came to", from: "left", at: "was at", "not at": "was not at", "maybe at": "may have been at" };
const PLANS = { to: "is to come to", from: "is to leave", at: "is to be at", "not at": "is not to be at" };

/** A link to a sentence in its document. `about` names a record in it, where the offset is not known. */
export function citation({ document, document_iri: iri, quote, start, about, line }) {
  const cited = Array.from(quote ?? "")
    .slice(0, CITED_CHARACTERS)
    .join("");
  const href = address("documents", { iri, id: document, quote: cited, start, about });
  return h("a", { href }, line == null ? document : `${document}:${line}`);
}

/** What someone did at a place, in plain words: "probably came to Kisumu". */
export function movement({ movement: kind, stance, certain, near, place, place_iri: iri }) {
  const hedge = certain || kind === "maybe at" ? "" : "probably ";
  const verb = (stance === "planned" && PLANS[kind]) || hedge + MOVEMENTS[kind];
  return [verb, near ? " a place near " : " ", h("a", { href: address("places", { iri }) }, h("b", place))];
}

export function evidenceCard(evidence) {
  const { text, source, quote, confidence, disputed } = evidence;
  const cited = evidence.document != null && source !== "gazetteer";
  return h(
    disputed ? "article.evidence.disputed" : "article.evidence",
    h(
      "header",
      h("span.tag", source),
      cited && citation(evidence),
      source === "text" && confidence != null && h("span.quiet", percent(confidence)),
      disputed && h("span.tag.warning", "set aside"),
    ),
    cited && quote && h("blockquote", quote),
    !(cited && quote === text) && h("p", cited && quote && h("span.quiet", "Read as: "), text),
  );
}
