/** The arrays and pipeline snapshots among the logs. They are listed, and read only when a panel asks. */
import { logsCore } from '../core/logs.js';
import type { Attachment } from '../protocol/state.js';
import type { Found } from './found.js';

function describe({ path, format, arrays = [], size, packedSize, modified }: Found): Attachment {
  const stored = packedSize ?? size;
  return { path, kind: format.name as Attachment['kind'], arrays, size: stored, version: `${stored}-${modified}` };
}

function inNaturalOrder(files: Found[]): Found[] {
  const order = logsCore().naturalOrder(files.map(({ path }) => path)) as number[];
  return order.map((index) => files[index]);
}

export class Attachments {
  private lists: Found[][] = [];
  private described: Attachment[] = [];
  private byPath = new Map<string, Found>();

  /** `current` gives a list for each mount, and the same list until one of its files changes. */
  constructor(private readonly current: () => Found[][]) {}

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
    const lists = this.current().filter((files) => files.length > 0);
    if (lists.length === this.lists.length && lists.every((files, i) => files === this.lists[i])) return;
    const files = inNaturalOrder(lists.flat());
    this.lists = lists;
    this.described = files.map(describe);
    this.byPath = new Map(files.map((file) => [file.path, file]));
  }
}
