// A list that the server searches and pages.

import { address, kept } from "../address.js";
import { counted, empty, fill, h, pager } from "../dom.js";
import { failure, load } from "../server.js";

const TYPING_MS = 200;
const PARTIAL_MS = 700;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export class Listing {
  results = h("div.results");
  #offset = 0;
  #current = null;
  #options;
  #timer;
  #split = h("div.split");

  /** `ask({ words, offset })` gives a page, maybe `partial` or `stopped`; `item` draws each, and `nothing` is the state of an empty store. */
  constructor({ noun, placeholder, ...options }) {
    this.#options = { noun, ...options };
    const oninput = () => this.#soon(TYPING_MS, 0);
    this.search = kept(
      `${noun} search`,
      h("input", { type: "search", placeholder, "aria-label": `Search ${noun}s`, oninput }),
    );
  }

  /** The list beside the `detail` that it chooses; on a narrow screen, in turns with it. Up and Down move through it. */
  beside(view, detail, ...footer) {
    const onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      const stops = [this.search, ...this.results.querySelectorAll("a")];
      stops[stops.indexOf(event.target) + STEPS[event.key]]?.focus();
      event.preventDefault();
    };
    const back = h("a.back", { href: address(view) }, `‹ All ${this.#options.noun}s`);
    return fill(this.#split, h("aside.sidebar", { onkeydown }, this.search, this.results, footer), back, detail);
  }

  #soon(milliseconds, offset) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.results.checkVisibility() && this.refresh(offset), milliseconds);
  }

  async refresh(offset = this.#offset) {
    const { noun, ask, item, nothing } = this.#options;
    const words = this.search.value.trim();
    if (offset !== this.#offset) this.results.scrollTop = 0;
    this.#offset = offset;
    await load(this.results, ask({ words, offset }), (page) => {
      if (page.partial) this.#soon(PARTIAL_MS);
      else if (!page.total && !page.stopped)
        return words ? empty(`No ${noun} matches`, "Try another name or spelling.") : nothing;
      const total = h(
        "p.total",
        { role: "status" },
        counted(page.total, noun),
        page.partial && " so far. Still checking…",
      );
      const stopped = page.stopped && failure({ message: page.stopped });
      return [total, stopped, page.items.map(item), pager(page, (other) => this.refresh(other))];
    });
    this.mark(this.#current);
  }

  /** Show which item is open, by its address. */
  mark(href) {
    this.#current = href;
    for (const link of this.results.querySelectorAll("a.item")) {
      link.ariaCurrent = link.getAttribute("href") === href ? "true" : null;
    }
  }

  /** Mark the item, if one is `open`, and read the list again unless the user is moving through it. */
  show(href, open) {
    this.#split.classList.toggle("open", Boolean(open));
    this.mark(href);
    if (!this.results.contains(document.activeElement)) this.refresh();
  }
}

/** An item of a list, with a line for each of its `details`. */
export function item(href, title, tag, ...details) {
  const lines = details.filter(Boolean).map((detail) => h("span.quiet", { title: detail }, detail));
  return h("a.item", { href }, h("span", h("b", title), tag && h("span.tag", tag)), lines);
}
