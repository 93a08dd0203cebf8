/**
 * Derived and joined series are kept in the store, in runs that no catalog lists. Every query then treats them as it does
 * any other, and a redraw does not work them out again.
 */
import type { RunRef } from '../../protocol/queries.js';
import type { Lane } from '../workers/pool.js';
import { type AnalysisHost, isUnknown } from './host.js';
import type { Quantity, Scalars, Sources } from './sources.js';

interface Held {
  id: number;
  run: string;
  tag: string;
  stamp: string;
  points: number;
}

/** As in `src/store/catalog.rs`. */
const UNLISTED = '\0unlisted\0';
/** Beyond these, the series that were used longest ago are forgotten. */
const MOST_POINTS = 12e6;
const MOST_SERIES = 50_000;

export class StandIns {
  private lane: Lane | undefined;
  /** The one that was used last comes last. */
  private readonly held = new Map<string, Held>();
  private points = 0;
  /** Names in the store are short, whatever they stand for. */
  private readonly numbers = new Map<string, number>();
  private readonly files = new Map<string, number>();

  constructor(private readonly host: AnalysisHost) {}

  tagOf(quantity: Quantity): string {
    return String(this.numberOf('expression' in quantity ? `=${quantity.expression}` : `"${quantity.tag}`));
  }

  /** Gives the name of a run that has these quantities of `run`, as they are now. One that `run` lacks has no points. */
  async provide(run: RunRef, quantities: readonly Quantity[], sources: Sources): Promise<string> {
    this.followStore();
    const name = `${UNLISTED}derived\0${this.numberOf(JSON.stringify(run))}`;
    for (const quantity of quantities) {
      const tag = this.tagOf(quantity);
      const key = `${name}\0${tag}`;
      const stamp = sources.stampOf(run, quantity, this.host.changes);
      const known = this.held.get(key);
      const held = known?.stamp === stamp ? known : await this.fill(name, tag, stamp, sources.scalars(run, quantity));
      this.points += held.points - (this.held.get(key)?.points ?? 0);
      this.held.delete(key);
      this.held.set(key, held);
    }
    return name;
  }

  /** Call it between requests. */
  async trim(): Promise<void> {
    this.followStore();
    for (const [key, { id, run, tag, points }] of this.held) {
      if (this.points <= MOST_POINTS && this.held.size <= MOST_SERIES) return;
      this.held.delete(key);
      this.points -= points;
      await this.host.store().call('fill', id, [{ run, tag, kind: 'scalar' }]);
    }
  }

  private numberOf(text: string): number {
    const number = this.numbers.get(text) ?? this.numbers.size;
    this.numbers.set(text, number);
    return number;
  }

  /** A store that has crashed has lost them. */
  private followStore(): void {
    if (this.lane === this.host.store()) return;
    this.lane = this.host.store();
    this.held.clear();
    this.files.clear();
    this.points = 0;
  }

  private async fill(run: string, tag: string, stamp: string, coming: Promise<Scalars>): Promise<Held> {
    const contents = await coming.catch((error: unknown) => {
      if (isUnknown(error)) return undefined;
      throw error;
    });
    const points = contents?.steps.length ?? 0;
    const store = this.host.store();
    const id = this.files.get(run) ?? this.host.newFileId();
    if (!this.files.has(run)) store.tell('declare', id, run, undefined, [{ run, repeats: 1, series: [] }]);
    this.files.set(run, id);
    await store.call('fill', id, [{ run, tag, kind: 'scalar', contents }]);
    return { id, run, tag, stamp, points };
  }
}
