/** Paths inside a store. The top of a listing is the empty folder. */
import { foldersAbove } from '../../base/paths.js';
import type { Entry } from '../../sources/origin.js';

export const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('/');

export const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The rest of a path that lies in the folder. */
export const below = (folder: string, path: string): string => path.slice(folder ? folder.length + 1 : 0);

export const nearestAmong = (folders: { has(folder: string): boolean }, path: string): string | undefined =>
  foldersAbove(path).find((folder) => folders.has(folder));

/** For each of the folders, the files that are nearer to it than to any other of them. */
export function filesIn(folders: Iterable<string>, entries: readonly Entry[]): Map<string, Entry[]> {
  const files = new Map(Array.from(folders, (folder): [string, Entry[]] => [folder, []]));
  for (const entry of entries) {
    const folder = nearestAmong(files, entry.path);
    if (folder !== undefined) files.get(folder)?.push(entry);
  }
  return files;
}

let collator: Intl.Collator | undefined;

export function byName(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

/** What browsers show. SVG is not among them, since it can hold scripts. */
export const IMAGE_NAME = /\.(png|jpe?g|gif|webp|bmp)$/i;
