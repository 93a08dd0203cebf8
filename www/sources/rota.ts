/** Whose turn it is to be looked at, among many things that seldom change. */

/** Each has its turn once in this time, unless there are very many. */
const ROUND_MS = 30_000;
const MAX_LOOKS_A_SECOND = 1000;
/** Its multiples spread evenly over a round, however many there are. */
const GOLDEN_RATIO = 0.6180339887498949;

export class Rota {
  private joined = 0;
  /** How many rounds had passed at the last two calls of `advance`. */
  private from = 0;
  private to = 0;

  /** A new member's place in the round. */
  join(): number {
    this.joined += 1;
    return (this.joined * GOLDEN_RATIO) % 1;
  }

  advance(elapsedMs: number, members: number): void {
    this.from = this.to;
    this.to += elapsedMs / Math.max(ROUND_MS, (1000 * members) / MAX_LOOKS_A_SECOND);
  }

  /** Whether the latest advance passed this place. */
  isDue(place: number): boolean {
    return Math.floor(this.to + place) > Math.floor(this.from + place);
  }
}
