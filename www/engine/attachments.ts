/** Arrays and pipeline snapshots among the logs, and the worker that analyses them. */
import { sortNaturally } from '../lib/metrics.js';
import type { Attachment } from '../protocol/state.js';
import { readRange } from '../sources/bytes.js';
import type { Found } from './survey.js';
import type { Lane } from './workers/lane.js';
import type { TaskFiles } from './workers/service.js';

export class Attachments {
  private sources: Found[][] = [];
  private list: Attachment[] = [];
  private files: TaskFiles = new Map();
  private lane: Lane | undefined;
  private sent: TaskFiles | undefined;

  constructor(private readonly current: () => Found[][]) {}

  all(): readonly Attachment[] {
    const sources = this.current().filter((files) => files.length > 0);
    if (sources.length === this.sources.length && sources.every((files, i) => files === this.sources[i]))
      return this.list;
    this.sources = sources;
    this.files = new Map();
    this.list = sortNaturally(sources.flat(), ({ path }) => path).map(
      ({ path, format, arrays = [], location, size, packedSize, modified }) => {
        const version = `${packedSize ?? size}-${modified}`;
        this.files.set(path, { location, size, version });
        return { path, kind: format as Attachment['kind'], arrays, size: packedSize ?? size, version };
      },
    );
    return this.list;
  }

  read(path: string): Promise<Uint8Array> {
    const file = this.files.get(path);
    return file ? readRange(file.location, 0, file.size) : Promise.resolve(new Uint8Array());
  }

  run(start: () => Lane, name: string, args: unknown[]): Promise<unknown> {
    this.all();
    if (!this.lane || this.lane.ended) [this.lane, this.sent] = [start(), undefined];
    const changed = this.sent === this.files ? undefined : this.files;
    this.sent = this.files;
    return this.lane.call('task', changed, name, args);
  }

  close(): void {
    this.lane?.close();
  }
}
