// A list that the server searches and pages.

import { counted, empty, h, pager } from "../dom.js";
import { load } from "../server.js";

const TYPING_MS = 200;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

export class Listing {
  results = h("div.results");
  #offset = 0;
  #current = null;
  #options;

  /** `ask({ words, offset })` gives a page, `item` draws each, and `nothing` is the state of an empty store. */
  constructor({ noun, placeholder, ...options }) {
    this.#options = { noun, ...options };
    let timer;
    const oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.refresh(0), TYPING_MS);
    };
    this.search = h("input", { type: "search", placeholder, "aria-label": `Search ${noun}s`, oninput });
  }

  /** The list as a column beside what it chooses. Up and Down move through it. */
  sidebar(...footer) {
    const onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      const stops = [this.search, ...this.results.querySelectorAll("a")];
      stops[stops.indexOf(event.target) + STEPS[event.key]]?.focus();
      event.preventDefault();
    };
    return h("aside.sidebar", { onkeydown }, this.search, this.results, footer);
  }

  async refresh(offset = this.#offset) {
    const { noun, ask, item, nothing } = this.#options;
    const words = this.search.value.trim();
    if (offset !== this.#offset) this.results.scrollTop = 0;
    this.#offset = offset;
    await load(this.results, ask({ words, offset }), (page) => {
      if (!page.total) return words ? empty(`No ${noun} matches`, "Try fewer letters.") : nothing;
      const total = h("p.total", { role: "status" }, counted(page.total, noun));
      return [total, page.items.map(item), pager(page, (other) => this.refresh(other))];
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

  /** Mark the open item, and read the list again unless the user is moving through it. */
  show(href) {
    this.mark(href);
    if (!this.results.contains(document.activeElement)) this.refresh();
  }
}

export function item(href, title, detail, tag) {
  return h("a.item", { href }, h("span", h("b", title), tag && h("span.tag", tag)), h("span.quiet", { title: detail }, detail));
}
