/** The arrays and pipeline snapshots among the logs. They are listed, and read only when a panel asks. */
import { sortNaturally } from '../core/natural-order.js';
import type { Attachment } from '../protocol/state.js';
import type { Found } from './found.js';

function describe({ path, format, arrays = [], size, packedSize, modified }: Found): Attachment {
  const stored = packedSize ?? size;
  return { path, kind: format.name as Attachment['kind'], arrays, size: stored, version: `${stored}-${modified}` };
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
    const files = sortNaturally(lists.flat(), ({ path }) => path);
    this.lists = lists;
    this.described = files.map(describe);
    this.byPath = new Map(files.map((file) => [file.path, file]));
  }
}
