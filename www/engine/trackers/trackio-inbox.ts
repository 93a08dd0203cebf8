/**
 * On a network file system Trackio writes `inbox/WRITER/NUMBER.jsonl`, a few rows to a file, and its dashboard later moves
 * them into the database. A file never changes once it is there.
 */
import { groupBy } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { dirName } from '../../base/paths.js';
import type { Problem } from '../../base/problem.js';
import type { Entry } from '../../sources/origin.js';
import { parsed } from './logged-objects.js';
import { joined } from './paths.js';
import { isLasting, readText, stampOf, stopsLoad } from './small-files.js';
import type { Claim, Follower, StoreFiles, StoreFormat, StoreReading } from './store-format.js';
import { rowsRun, TrackioProject } from './trackio-run.js';
import { RowPacker, type Shape } from './worker/row-packer.js';

const FRAGMENT = /(^|\/)inbox\/[\da-f]{16}\/\d{8}\.jsonl$/;
const VERSION = 1;
const MAX_FRAGMENT_MIB = 256;

const homeOf = (writer: string) => dirName(dirName(writer));

function claim(entries: readonly Entry[]): Claim {
  const byWriter = groupBy(
    entries.filter(({ path }) => FRAGMENT.test(path)),
    ({ path }) => dirName(path),
  );
  const mediaOf = new Map<string, Entry[]>();
  const stores = Array.from(byWriter, ([path, parts]) => {
    const folder = joined(homeOf(path), 'media');
    const media = mediaOf.get(folder) ?? entries.filter((file) => file.path.startsWith(`${folder}/`));
    mediaOf.set(folder, media);
    return { path, parts: parts.sort((a, b) => (a.path < b.path ? -1 : 1)), media };
  });
  // A fragment is written under another name first.
  return { stores, owns: (path) => byWriter.has(dirName(path)) };
}

type Row = Partial<
  Record<'v' | 'kind' | 'project' | 'run' | 'run_id' | 'metrics' | 'step' | 'timestamp' | 'config', unknown>
>;

/** As Trackio names the project's database. */
const fileNameOf = (project: string) => project.replace(/[^\p{L}\p{N}_-]/gu, '') || 'default';

const encoder = new TextEncoder();

class Inbox implements Follower {
  /** Of the fragments that have been read, in order. */
  private stamps: string[] = [];
  private projects = new Map<string, TrackioProject>();
  /** By kind and run, the step of a row that has none. */
  private nextSteps = new Map<string, number>();
  private problems: Problem[] = [];

  async read(files: StoreFiles, reading: StoreReading): Promise<void> {
    const { parts } = files;
    if (!this.stamps.every((stamp, i) => parts[i] && stampOf(parts[i]) === stamp)) {
      Object.assign(this, new Inbox());
      await reading.runs.dropAll();
    }
    for (const file of parts.slice(this.stamps.length)) {
      try {
        await this.readFragment(file, await readText(file, MAX_FRAGMENT_MIB, reading.tools), reading);
      } catch (error) {
        if (stopsLoad(error, reading) || !isLasting(error)) throw error;
        this.problems.push({ kind: 'error', file: file.path, message: messageOf(error) });
      }
      this.stamps.push(stampOf(file));
      reading.onProgress(this.stamps.length / parts.length);
    }
    for (const project of this.projects.values()) await project.showObjects(files, reading);
    for (const problem of this.problems) reading.report(problem);
  }

  private async readFragment({ path }: Entry, text: string, reading: StoreReading): Promise<void> {
    const report = (kind: Problem['kind'], message: string) => this.problems.push({ kind, file: path, message });
    const rows: { project: TrackioProject; shape: Shape; run: string; row: Row }[] = [];
    for (const [index, line] of text.split('\n').entries()) {
      if (line.trim() === '') continue;
      const row: Row = { ...(parsed(line) as Row) };
      if (typeof row.v === 'number' && row.v !== VERSION) {
        return void report('error', `it has version ${row.v} of Trackio's fragments, and only version 1 is known`);
      }
      if (typeof row.project !== 'string' || typeof row.run !== 'string') {
        report('damage', `line ${index + 1} is damaged; skipped it`);
      } else if (row.kind === 'metric' || row.kind === 'system_metric') {
        const project = this.projectAt(joined(homeOf(dirName(path)), fileNameOf(row.project)));
        const id = typeof row.run_id === 'string' ? row.run_id : row.run;
        await project.describe(id, row.run, row.config ?? undefined, reading);
        rows.push({ project, shape: row.kind === 'metric' ? 'object' : 'system', run: rowsRun(id, row.run), row });
      }
    }
    for (const alike of groupBy(rows, ({ row, shape }) => `${shape} ${row.project as string}`).values()) {
      const [{ project, shape }] = alike;
      const packer = new RowPacker();
      for (const { row, run } of alike) this.pack(row, run, packer);
      const points = await reading.pool.lane().call('pointsOf', shape, packer.bytes.slice());
      for (const { kind, message } of points.problems) report(kind, message);
      await project.add(points, reading);
    }
  }

  private projectAt(path: string): TrackioProject {
    const project = this.projects.get(path) ?? new TrackioProject(path);
    this.projects.set(path, project);
    return project;
  }

  private pack({ kind, step: given, timestamp, metrics }: Row, run: string, packer: RowPacker): void {
    const counter = `${kind as string} ${run}`;
    const step = typeof given === 'number' ? given : (this.nextSteps.get(counter) ?? 0);
    this.nextSteps.set(counter, step + 1);
    packer.addText(encoder.encode(run));
    packer.addNumber(step);
    packer.addText(encoder.encode(String(timestamp)));
    packer.addText(encoder.encode(JSON.stringify(metrics ?? {})));
  }
}

export const store: StoreFormat = { claim, follow: () => new Inbox() };
