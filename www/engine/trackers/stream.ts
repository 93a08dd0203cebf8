/** One file of a store that only ever grows, and how far it has been read. */
import { messageOf } from '../../base/errors.js';
import type { Entry } from '../../sources/origin.js';
import type { FileProblems } from '../file-problems.js';
import type { Anchor, Piece } from '../workers/parse.js';
import { type Note, parseNotes } from './notes.js';
import { isLasting, stampOf, stopsLoad } from './small-files.js';
import type { StoreReading } from './store-format.js';

export interface StreamRead {
  /** Among `STREAMS` in `src/formats/trackers`. */
  format: string;
  /** For a file of one metric. */
  tag?: string;
  /** The notes come with the last batches of a read. */
  take(batches: Uint8Array[], notes: Note[]): Promise<void>;
  onProgress?(offset: number): void;
}

export class Stream {
  /** As it was when it was last read to its end. */
  private seen: string | undefined;
  private hasBegun = false;
  /** Missing if it has to be read from its start. */
  private position: { next: number; state: Uint8Array } | undefined;
  private anchors: Anchor[] = [];
  private problems: FileProblems | undefined;

  /** `opening` is the state that its reader starts with. */
  constructor(opening: Uint8Array = new Uint8Array()) {
    this.position = { next: 0, state: opening };
  }

  get state(): Uint8Array | undefined {
    return this.position?.state;
  }

  hasChanged(file: Entry): boolean {
    return this.seen !== stampOf(file);
  }

  /** Whether the file no longer starts with what was read. Its points must then go, and a new stream take its place. */
  async isReplaced(file: Entry, reading: StoreReading): Promise<boolean> {
    if (!this.hasChanged(file) || !this.hasBegun) return false;
    if (!this.position) return true;
    try {
      return !(await reading.pool.lane().call('hasAnchors', file.location, this.anchors));
    } catch (error) {
      if (stopsLoad(error, reading)) throw error;
      // The read that follows meets the same fault, and reports it.
      return false;
    }
  }

  async read(file: Entry, read: StreamRead, reading: StoreReading): Promise<void> {
    const problems = (this.problems ??= new reading.tools.FileProblems());
    try {
      if (this.hasChanged(file) && (await this.readRest(file, read, problems, reading))) this.seen = stampOf(file);
    } catch (error) {
      if (stopsLoad(error, reading)) throw error;
      problems.note('error', messageOf(error));
      if (isLasting(error)) this.seen = stampOf(file);
    }
    if (this.hasChanged(file)) reading.retryLater();
    for (const problem of problems.list(file.path)) reading.report(problem);
  }

  private readRest(file: Entry, read: StreamRead, problems: FileProblems, reading: StoreReading): Promise<boolean> {
    const { pool, signal, tools } = reading;
    const store = async ({ batches, outcome }: Piece, offset: number) => {
      this.hasBegun = true;
      this.position = undefined;
      await read.take(batches, parseNotes(outcome?.notes ?? []));
      read.onProgress?.(outcome?.end ?? offset);
      if (!outcome) return;
      problems.update([], outcome);
      const { next, state, head, tail, end } = outcome;
      if (next === undefined) return;
      this.position = { next, state };
      const [first = { offset: 0, bytes: head }, last] = this.anchors;
      this.anchors = [first, tail.length > 0 || !last ? { offset: end - tail.length, bytes: tail } : last];
    };
    const format = { name: read.format, role: 'log' } as const;
    const found = { ...file, path: read.tag ?? file.path, format, container: file.path };
    return tools.readRest({ found, pool, signal, stepColumn: undefined, position: () => this.position, store });
  }
}
