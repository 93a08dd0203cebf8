/** What a survey finds. */
import { dirName } from '../base/paths.js';
import type { Problem } from '../base/problem.js';
import type { Entry } from '../sources/origin.js';
import type { FileFormat } from './formats/file-format.js';

export interface Found extends Entry {
  format: FileFormat;
  /** The names of the arrays in an attachment that holds several. */
  arrays?: string[];
  /** That of a `.npy` file that could be points or their labels. */
  shape?: number[];
  /** The listed file that it is, or is inside. */
  container: string;
  /** Set for a file that `export` wrote, unless the user named it. */
  isExport?: boolean;
  /** If it is in a site: all of that site's files, and the step column that it was published with. */
  siteFiles?: Entry[];
  stepColumn?: string;
  /** For a tracker's store: the files that it is read from, and the images and tables that those may name. */
  parts?: Entry[];
  media?: Entry[];
  /** For an attachment that is not at its location. */
  bytes?(): Promise<Uint8Array>;
}

export interface Survey {
  found: Found[];
  problems: Problem[];
  /** The files in an archive that has embeddings, since their configuration may name any. */
  members?: Omit<Found, 'format'>[];
  /** A read failed, so the verdict is not final. */
  failed?: boolean;
}

export const isFolderRun = ({ format, loose }: Found): boolean => format.runs === 'folder' && !loose;

export const isPrivateStore = ({ format: { store } }: Found): boolean => store !== undefined && !store.isPublic;

export function runOf(file: Found): string {
  return isFolderRun(file) ? dirName(file.path) || '.' : file.path;
}

/** The folder that a settings file describes. */
export const describedFolder = ({ format, path }: Found): string => format.folderOf?.(path) ?? dirName(path);

/** Puts the settings file that counts first. */
export function byRank(a: Found, b: Found): number {
  const rankOf = ({ format, path }: Found) => format.rankOf?.(path) ?? 0;
  return rankOf(a) - rankOf(b) || byPath(a, b);
}

export const byPath = (a: Entry, b: Entry): number => (a.path < b.path ? -1 : 1);
