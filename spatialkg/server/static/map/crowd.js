// Room for dots: one that would cover another steps aside or, if all around is taken, joins a cluster.

const GAP = 15;
const FEW = 150;
const WIDEST = 20;

export class Crowd {
  #cells = new Map();
  #rings;
  #allows;

  /** For `count` dots, at a `closeness` that is 1 where zooming ends. `allows(pixel)` bounds their steps. */
  constructor(count, closeness, allows) {
    // Places may share one point, so that no zooming parts them.
    this.#rings = closeness > 0.02 ? WIDEST : count <= FEW ? 3 : 0;
    this.#allows = allows;
  }

  /** The seat { x, y, more } of the next dot; or null, if it is one `more` on another's seat. */
  seat([x, y]) {
    const host = this.#occupant(x, y);
    if (!host) return this.#take(x, y);
    for (let ring = 1; ring <= this.#rings; ring++) {
      for (let step = 0; step < 6 * ring; step++) {
        const angle = (step * Math.PI) / (3 * ring);
        const pixel = [x + Math.cos(angle) * ring * (GAP + 1), y + Math.sin(angle) * ring * (GAP + 1)];
        if (this.#allows(pixel) && !this.#occupant(...pixel)) return this.#take(...pixel);
      }
    }
    host.more += 1;
    return null;
  }

  #take(x, y) {
    const [seat, cell] = [{ x, y, more: 0 }, cellOf(x, y)];
    this.#cells.set(cell, [...(this.#cells.get(cell) ?? []), seat]);
    return seat;
  }

  #occupant(x, y) {
    const around = [-GAP, 0, GAP].flatMap((right) => [-GAP, 0, GAP].map((down) => cellOf(x + right, y + down)));
    return around
      .flatMap((cell) => this.#cells.get(cell) ?? [])
      .find((seat) => Math.hypot(seat.x - x, seat.y - y) < GAP);
  }
}

function cellOf(x, y) {
  return `${Math.floor(x / GAP)} ${Math.floor(y / GAP)}`;
}
