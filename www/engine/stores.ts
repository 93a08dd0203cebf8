/** Where a survey meets other trackers' stores. The rest of that loads on first use. */
import type { Entry } from '../sources/origin.js';
import { config } from './formats/config.js';
import type { FileFormat } from './formats/file-format.js';
import { fileFormats } from './formats/registry.js';
import { pagingTools } from './paging/tools.js';
import type { StoreEntry } from './trackers/store-format.js';
import type { Stores } from './trackers/stores.js';

export const markedStores = (files: readonly { path: string }[]): FileFormat[] =>
  fileFormats().filter(({ store }) => store?.marks && files.some(({ path }) => store.marks?.test(path)));

/** Nothing if no path has the marks of one. */
export async function findStores(entries: readonly Entry[]): Promise<Stores | undefined> {
  const formats = markedStores(entries);
  if (formats.length === 0) return undefined;
  return (await import('./trackers/stores.js')).Stores.among(entries, formats, config, pagingTools());
}

/** The format of a file that is a store by itself, and that only a search of its text can recognise. */
export async function storeInText(entry: Entry, head: Uint8Array): Promise<FileFormat | undefined> {
  for (const format of fileFormats()) {
    const { store } = format as StoreEntry;
    if (!store?.textNames || !(entry.direct || store.textNames.test(entry.path))) continue;
    if (await (await store.load()).store.recognise?.(entry, head, pagingTools())) return format;
  }
  return undefined;
}
