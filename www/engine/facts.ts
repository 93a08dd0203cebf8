/** What is known about a run besides its series, gathered from the store, settings files and reports. */
import { dirName } from '../base/paths.js';
import { decodeNote, type PackNote } from '../protocol/pack.js';
import type { LogFile } from './file.js';
import { byRank, describedFolder, isFolderRun, runOf } from './found.js';
import type { FolderSettings } from './hparams/inherit.js';
import { isEmpty } from './hparams/sets.js';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const objects = <Item>(list: Item[] | undefined): Item[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** Nothing if it is damaged. */
function parseNote(json: string): Partial<PackNote> | null | undefined {
  try {
    return decodeNote(json) as Partial<PackNote> | null;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function packNotes(file: LogFile): PackNote[] {
  return file.notes.map(parseNote).map((note) => {
    if (note !== undefined && note !== null) return { runs: objects(note.runs), problems: objects(note.problems) };
    return {
      runs: [],
      problems: [{ kind: 'damage', file: file.found.path, message: "the report's notes are damaged" }],
    };
  });
}

/** What goes before the runs in a file's notes, given the prefix of its mount. A site's runs go under its folder. */
export function notedPrefix({ found }: LogFile, prefix: string): string {
  return found.format.columns && dirName(found.path) ? `${dirName(found.path)}/` : prefix;
}

/** Where a run's files are. */
interface Place {
  folder: string;
  isFolder: boolean;
  secondary: boolean;
}

/** The facts of one source that do not come from the store. */
export interface FileFacts {
  /** By run. */
  places: Map<string, Place>;
  /** By folder. */
  settings: Map<string, FolderSettings>;
  /** The runs of reports, under the names that they have here. */
  saved: PackNote['runs'];
}

function folderSettings(files: readonly LogFile[]): Map<string, FolderSettings> {
  const settings = new Map<string, FolderSettings>();
  const ranked = files.filter(({ found }) => found.format.role === 'settings').sort((a, b) => byRank(a.found, b.found));
  for (const { found, hparams } of ranked) {
    const folder = describedFolder(found);
    if (!hparams || isEmpty(hparams) || settings.has(folder)) continue;
    settings.set(folder, { hparams, base: found.format.isPrivate ? undefined : hparams });
  }
  return settings;
}

export function fileFacts(files: readonly LogFile[], prefix: string): FileFacts {
  const logs = files.filter(({ found }) => found.format.role === 'log');
  const folderOf = (file: LogFile) => dirName(file.found.path);
  // A list of embeddings makes a run too, but has no points for a table to repeat.
  const runFolders = new Set(logs.filter(({ found }) => isFolderRun(found) && found.format.nameMark).map(folderOf));
  const places = new Map<string, Place>();
  for (const file of logs) {
    const { format, direct } = file.found;
    const secondary = format.oftenCopies === true && !direct && runFolders.has(folderOf(file));
    places.set(runOf(file.found), { folder: folderOf(file), isFolder: isFolderRun(file.found), secondary });
  }
  const saved = logs.flatMap((file) => {
    const before = notedPrefix(file, prefix);
    const runs = packNotes(file).flatMap((note) => note.runs);
    return runs.map((run) => ({
      ...run,
      name: before + run.name,
      partOf: typeof run.partOf === 'string' ? before + run.partOf : undefined,
    }));
  });
  return { places, settings: folderSettings(files), saved };
}
