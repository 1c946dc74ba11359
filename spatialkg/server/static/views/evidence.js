// A statement with the sentence that makes it.

import { address } from "../address.js";
import { h } from "../dom.js";
import { percent } from "../reading/wording.js";

const CITED_CHARACTERS = 400;

/** A link to a sentence in its document. */
export function citation({ document, quote, start, line }) {
  const cited = Array.from(quote ?? "").slice(0, CITED_CHARACTERS).join("");
  const href = address("documents", { id: document, quote: cited, start });
  return h("a", { href }, line == null ? document : `${document}:${line}`);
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
    cited && quote && h("blockquote", { dir: "auto" }, quote),
    !(cited && quote === text) && h("p", cited && quote && h("span.quiet", "Read as: "), text),
  );
}
