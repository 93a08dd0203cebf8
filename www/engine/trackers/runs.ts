/** The runs of one tracker's store, as the store of points has them: a file there for each section of each run. */
import type { Problem } from '../../base/problem.js';
import { withoutSecrets } from '../hparams/secrets.js';
import type { Changes } from '../changes.js';
import type { Lane } from '../workers/pool.js';
import type { RunDescription, StoredRecord, StoreRuns } from './store-format.js';

/** Before the paths that the store keeps in place of images and sounds. */
export const REFERENCE = '\0in a tracker\0';
/** It lists the run even while that has no points, and holds its notes. */
const ABOUT = '0';

export interface RunsHost {
  changes: Changes;
  store(): Lane;
  newFileId(): number;
  batchOf(records: StoredRecord[]): Promise<Uint8Array>;
  /** A name for now. The final one may depend on stores that are yet to be read. */
  nameOf(run: RunDescription, current: string | undefined): string;
}

export interface KeptRun {
  /** Without secrets. */
  description: RunDescription;
  /** The description as it was given, to compare with the next. */
  given: string;
  name: string;
  /** The number of each section's file. */
  sections: Map<string, number>;
  problems: Set<string>;
}

function cleaned(run: RunDescription): RunDescription {
  const { notes } = withoutSecrets({ notes: run.notes ?? '' });
  return { ...run, hparams: withoutSecrets(run.hparams ?? {}), notes: typeof notes === 'string' ? notes : '' };
}

export class KeptRuns implements StoreRuns {
  readonly byKey = new Map<string, KeptRun>();
  /** Since this was last cleared, a run has come, gone or changed its name or description. */
  hasNewFacts = false;

  constructor(
    private readonly host: RunsHost,
    private readonly path: string,
  ) {}

  /** Those that the store of points has found. */
  get problems(): Problem[] {
    const messages = new Set([...this.byKey.values()].flatMap(({ problems }) => [...problems]));
    return Array.from(messages, (message) => ({ kind: 'damage', file: this.path, message }));
  }

  async describe(run: RunDescription): Promise<void> {
    const known = this.byKey.get(run.key);
    const given = JSON.stringify(run);
    if (known?.given === given) return;
    const description = cleaned(run);
    const name = this.host.nameOf(description, known?.name);
    if (known) await this.rename(known, name);
    const sections = known?.sections ?? new Map<string, number>();
    this.byKey.set(run.key, { description, given, name, sections, problems: known?.problems ?? new Set() });
    this.hasNewFacts = true;
    if (known && known.description.notes === description.notes) return;
    await this.drop(run.key, ABOUT);
    if (!description.notes) return this.add(run.key, ABOUT, []);
    const note = { tag: 'notes', plugin: 'text', step: 0, time: NaN, shape: [], strings: [description.notes] };
    await this.addRecords(run.key, ABOUT, [{ ...note, kind: 'text' }]);
  }

  async add(key: string, section: string, batches: Uint8Array[]): Promise<void> {
    const run = this.byKey.get(key);
    if (!run) return;
    const known = run.sections.get(section);
    const id = known ?? this.host.newFileId();
    run.sections.set(section, id);
    const header = { name: `${this.path}\0${section}`, run: run.name, prefix: '', listed: true };
    const problems = await this.host.store().call('ingest', id, known === undefined ? header : undefined, batches);
    for (const { message } of problems) run.problems.add(message);
    this.touch(run.name);
  }

  async addRecords(key: string, section: string, records: StoredRecord[]): Promise<void> {
    const referring = (record: StoredRecord) =>
      record.kind === 'text' ? record : { ...record, strings: record.strings.map((path) => REFERENCE + path) };
    if (records.length > 0) await this.add(key, section, [await this.host.batchOf(records.map(referring))]);
  }

  async drop(key: string, section?: string): Promise<void> {
    const run = this.byKey.get(key);
    if (!run) return;
    if (section === undefined) {
      this.byKey.delete(key);
      this.hasNewFacts = true;
    }
    for (const [name, id] of [...run.sections].filter(([name]) => section === undefined || name === section)) {
      run.sections.delete(name);
      run.problems.clear();
      await this.host.store().call('removeFile', id);
      this.touch(run.name);
    }
  }

  async dropAll(): Promise<void> {
    await Promise.all([...this.byKey.keys()].map((key) => this.drop(key)));
  }

  async rename(run: KeptRun, name: string): Promise<void> {
    const former = run.name;
    if (name === former) return;
    run.name = name;
    this.hasNewFacts = true;
    await Promise.all(Array.from(run.sections.values(), (id) => this.host.store().call('moveFile', id, name)));
    this.touch(former);
    this.touch(name);
  }

  private touch(name: string): void {
    this.host.changes.series.touch(name);
    this.host.changes.notify();
  }
}
