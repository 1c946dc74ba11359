// Annotations count code points, and JavaScript counts UTF-16 units: two for an emoji.

const INSIDE_A_WORD = /^[[\p{L}\p{M}\p{N}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}]]{2}$/v;

/** How many of the first items of a sorted list pass a test. */
function leading(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A text that is addressed by code points. */
export class Characters {
  #pairs;

  constructor(text) {
    this.text = text;
    this.#pairs = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
    this.length = text.length - this.#pairs.length;
  }

  /** The UTF-16 index of an offset. */
  unit(offset) {
    return offset + leading(this.#pairs, (unit, earlier) => unit - earlier < offset);
  }

  /** The offset of a UTF-16 index. */
  offset(unit) {
    return unit - leading(this.#pairs, (each) => each < unit);
  }

  slice(start, end) {
    return this.text.slice(this.unit(start), this.unit(end));
  }

  /** The span of the first `words` from an offset on, or null. */
  find(words, from = 0) {
    const unit = words ? this.text.indexOf(words, this.unit(from)) : -1;
    return unit < 0 ? null : { start: this.offset(unit), end: this.offset(unit + words.length), text: words };
  }

  /** The spans of all the occurrences of `words` from an offset on. */
  *findAll(words, from = 0) {
    for (let span = this.find(words, from); span; span = this.find(words, span.end)) yield span;
  }

  /** Whether a span cuts no word in two. A script without spaces can be cut anywhere. */
  isWhole({ start, end }) {
    return [start, end].every((at) => !at || !INSIDE_A_WORD.test(this.slice(at - 1, at + 1)));
  }
}
