// Type a claim and get its verdict and evidence.

import { address, entitle, go, keep, kept, recall } from "../address.js";
import { empty, form, h, reveal } from "../dom.js";
import { MapView } from "../map/map.js";
import { mappable } from "../map/wkt.js";
import { Characters } from "../reading/offsets.js";
import { api, load } from "../server.js";
import { evidenceCard } from "./evidence.js";

const EXAMPLES = ["Lyon is in Europe.", "Kenya borders Chad.", "Kampala is about 230 km west of Kisumu."];
const LONGEST_IN_ADDRESS = 2_000;
/** Where claims share words, the gravest verdict shows. */
const GRAVITY = ["refuted", "unknown", "supported"];

export function verifyView() {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    bar.requestSubmit();
  };
  const placeholder = "A claim, such as “The clinic is in Kenya”, or a whole paragraph";
  const claim = kept(
    "claim",
    h("textarea.claim", { required: true, rows: 2, dir: "auto", placeholder, "aria-label": "Claim", onkeydown }),
  );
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
    const sections = new Map(parts.length > 1 ? parts.map((each) => [each, part(each)]) : []);
    const pick = (picked) => {
      for (const [each, section] of sections) section.classList.toggle("chosen", each === picked);
      reveal(sections.get(picked), report);
      map.choose(...picked.readings.map(({ iri }) => iri));
    };
    const report = h(
      "div.scroll",
      h(
        `div.verdict.${answer.verdict}`,
        { role: "status" },
        h("strong", answer.verdict),
        h("span.judged", marked(answer, pick)),
      ),
      sections.size ? [...sections.values()] : evidence.map(evidenceCard),
      names.length > 0 && h("ul.quiet", names),
      h("p.quiet", note),
    );
    return [report, map.element];
  }

  function show(values) {
    const asked = values.claim ?? (values.long && recall("long claim"));
    if (asked) keep("claim", (claim.value = asked));
    claim.focus();
    entitle("verify", asked?.slice(0, 60), "Verify");
    load(body, asked ? judged(asked) : Promise.resolve(), verdict);
  }

  function ask() {
    const text = claim.value.trim();
    keep("long claim", text);
    go("verify", text.length > LONGEST_IN_ADDRESS ? { long: 1 } : { claim: text });
  }

  const bar = form("bar", ask, claim, h("button.primary", "Verify"));
  return { element: h("div.detail", bar, body), show };
}

/** The text, with the words of each claim marked by its verdict. A click on them calls `pick(part)`. */
function marked({ claim, parts }, pick) {
  const characters = new Characters(claim);
  const gravest = parts.toSorted((a, b) => GRAVITY.indexOf(a.verdict) - GRAVITY.indexOf(b.verdict));
  const cuts = [...new Set([0, characters.length, ...parts.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, index) => {
    const words = characters.slice(cuts[index], end);
    const own = gravest.find((each) => each.start <= cuts[index] && end <= each.end);
    return own ? h(`mark.${own.verdict}`, { title: own.verdict, onclick: () => pick(own) }, words) : words;
  });
}

function part({ verdict, text, evidence }) {
  return h(
    "section.part",
    h(`div.verdict.${verdict}`, h("strong", verdict), h("span", text)),
    evidence.map(evidenceCard),
  );
}
