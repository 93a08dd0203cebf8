/** Sorts whatever the user passed into origins. It is synchronous, because dropped items expire with their event. */
import { failure } from '../base/errors.js';
import type { FileBytes, Source } from '../base/source.js';
import { urlOrigin } from './address.js';
import { droppedOrigin, entryOrigin, fileOrigins, handleOrigin } from './browser.js';
import type { Entry, Origin } from './origin.js';

let additions = 0;

function memoryEntry({ path: given, bytes }: FileBytes, alone: boolean): Entry {
  const path = given.replace(/^(\.?\/)+/, '');
  // The Blob is a copy, so the caller may reuse its buffer.
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  const bare = !path.includes('/');
  additions += 1;
  return {
    path,
    location: { type: 'blob', blob },
    size: blob.size,
    modified: additions,
    direct: bare || alone,
    loose: bare && alone,
  };
}

/** Files in memory come apart from the origins: they share one folder, whichever call added them. */
export function resolveSource(
  source: Source,
  client: number,
  openPath?: (path: string | URL) => Origin,
): { origins: Origin[]; memory: Entry[] } {
  const origins: Origin[] = [];
  const files: File[] = [];
  const memory: FileBytes[] = [];
  const visit = (item: unknown): void => {
    const has = (key: string) => typeof item === 'object' && item !== null && key in item;
    if (typeof item === 'string' || item instanceof URL) {
      const remote = /^https?:/i.test(String(item));
      origins.push(openPath && !remote ? openPath(item) : urlOrigin(item, client));
    } else if (item instanceof Blob && has('name')) {
      files.push(item as File);
    } else if (has('webkitGetAsEntry')) {
      if ((item as DataTransferItem).kind === 'file') origins.push(droppedOrigin(item as DataTransferItem));
    } else if (has('dropEffect')) {
      visit((item as DataTransfer).items);
    } else if (has('kind') && (has('getFile') || has('values'))) {
      origins.push(handleOrigin(item as FileSystemHandle));
    } else if (has('isFile') && has('fullPath')) {
      origins.push(entryOrigin(item as FileSystemEntry));
    } else if (has('path') && has('bytes')) {
      const { path, bytes } = item as FileBytes;
      if (typeof path !== 'string' || typeof bytes?.byteLength !== 'number') {
        throw failure('TypeError', 'BAD_SOURCE', 'in { path, bytes }, expected a string and a Uint8Array');
      }
      memory.push(item as FileBytes);
    } else if (has('length') && !ArrayBuffer.isView(item)) {
      Array.from(item as ArrayLike<unknown>).forEach(visit);
    } else {
      const expected = 'a File, a FileList, dropped items, a handle, a URL, { path, bytes }, or an array of these';
      throw failure(
        'TypeError',
        'BAD_SOURCE',
        `cannot open ${Object.prototype.toString.call(item)}; expected ${expected}`,
      );
    }
  };
  visit(source);
  return {
    origins: [...origins, ...fileOrigins(files)],
    memory: memory.map((file) => memoryEntry(file, memory.length === 1)),
  };
}
