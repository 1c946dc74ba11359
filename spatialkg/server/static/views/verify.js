// Type a claim and get its verdict and evidence.

import { address, go } from "../address.js";
import { empty, form, h } from "../dom.js";
import { MapView } from "../map/map.js";
import { mappable } from "../map/wkt.js";
import { api, load } from "../server.js";
import { evidenceCard } from "./evidence.js";

const EXAMPLES = ["Lyon is in Europe.", "Kenya borders Chad.", "Kampala is about 230 km west of Kisumu."];

export function verifyView() {
  const claim = h("input.claim", { required: true, placeholder: "The clinic is in Kenya.", "aria-label": "Claim" });
  const body = h("div.beside");
  const map = new MapView((iri) => map.choose(iri));

  async function judged(claim) {
    const answer = await api("verify", { claim });
    return { ...answer, stored: await api("locate", { iris: answer.readings.map(({ iri }) => iri) }) };
  }

  function verdict(answer) {
    if (!answer) {
      const links = EXAMPLES.map((each) => h("a", { href: address("verify", { claim: each }) }, each));
      return empty("Check a claim against the store and the gazetteer", h("span.examples", links));
    }
    const { evidence, readings, stored, parts, note } = answer;
    map.show(readings.map((reading) => mappable(stored.find(({ iri }) => iri === reading.iri) ?? reading)));
    const names = readings.map(({ name, place }) => h("li", `“${name}” is read as ${place}`));
    const report = h(
      "div.scroll",
      h(`div.verdict.${answer.verdict}`, { role: "status" }, h("strong", answer.verdict), h("span", answer.claim)),
      parts.length > 1 ? parts.flatMap(part) : evidence.map(evidenceCard),
      names.length > 0 && h("ul.quiet", names),
      h("p.quiet", note),
    );
    return [report, map.element];
  }

  function show(values) {
    claim.value = values.claim ?? claim.value;
    claim.focus();
    load(body, values.claim ? judged(values.claim) : Promise.resolve(), verdict);
  }

  const bar = form("bar", () => go("verify", { claim: claim.value.trim() }), claim, h("button.primary", "Verify"));
  return { element: h("div.detail", bar, body), show };
}

function part({ verdict, text, evidence }) {
  return [h(`div.verdict.${verdict}`, h("strong", verdict), h("span", text)), ...evidence.map(evidenceCard)];
}
