/** The arrays, snapshots, graphs and embeddings among the logs. They are listed, and read only when a panel asks. */
import { logsCore } from '../core/logs.js';
import type { Attachment } from '../protocol/state.js';
import type { LogFile } from './file.js';
import { type Found, runOf } from './found.js';

function describe({ path, format, arrays = [], shape, size, packedSize, modified }: Found): Attachment {
  const stored = packedSize ?? size;
  const kind = format.name as Attachment['kind'];
  return { path, kind, arrays, ...(shape && { shape }), size: stored, version: `${stored}-${modified}` };
}

function inNaturalOrder(files: Found[]): Found[] {
  const order = logsCore().naturalOrder(files.map(({ path }) => path)) as number[];
  return order.map((index) => files[index]);
}

export class Attachments {
  private key: unknown[] = [];
  private described: Attachment[] = [];
  private byPath = new Map<string, Found>();

  /** A mount has the same list until one of its files changes. */
  constructor(private readonly loader: { mounts: readonly { attachments: Found[] }[]; files: LogFile[] }) {}

  /** The same array until one of them changes. */
  all(): readonly Attachment[] {
    this.update();
    return this.described;
  }

  find(path: string): Found | undefined {
    this.update();
    return this.byPath.get(path);
  }

  private update(): void {
    const lists = this.loader.mounts.map((mount) => mount.attachments).filter((files) => files.length > 0);
    const logs = this.loader.files.filter((file) => file.graphs.length > 0);
    const key = [...lists, ...logs.flatMap(({ graphs, found }) => [graphs, found.path])];
    if (key.length === this.key.length && key.every((item, i) => item === this.key[i])) return;
    const graphs = logs.flatMap(({ graphs, found }) => graphs.map((graph) => graph(runOf(found))));
    this.key = key;
    // Of a run's graphs that have one tag, the latest stays.
    this.byPath = new Map(inNaturalOrder([...lists.flat(), ...graphs]).map((file) => [file.path, file]));
    this.described = [...this.byPath.values()].map(describe);
  }
}
