/** What is known about a run besides its series, gathered from the store, settings files and reports. */
import { dirName } from '../base/paths.js';
import type { PackNote } from '../protocol/pack.js';
import type { RunFacts } from '../protocol/state.js';
import type { LogFile } from './file.js';
import { isFolderRun, runOf } from './found.js';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const objects = <Item>(list: Item[] | undefined): Item[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** Nothing if it is damaged. */
function parseNote(json: string): Partial<PackNote> | null | undefined {
  try {
    return JSON.parse(json) as Partial<PackNote> | null;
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

/** The facts that do not come from the store, by run. */
export function fileFacts(files: readonly LogFile[], prefix: string): Map<string, Partial<RunFacts>> {
  const facts = new Map<string, Partial<RunFacts>>();
  const folderOf = (file: LogFile) => dirName(file.found.path);
  const settings = new Map(files.filter((file) => file.hparams).map((file) => [folderOf(file), file.hparams]));
  const runFolders = new Set(files.filter(({ found }) => isFolderRun(found)).map(folderOf));
  for (const file of files) {
    const { format, direct } = file.found;
    const secondary = format.oftenCopies === true && !direct && runFolders.has(folderOf(file));
    facts.set(runOf(file.found), { hparams: settings.get(folderOf(file)), secondary });
    for (const run of packNotes(file).flatMap((note) => note.runs)) facts.set(prefix + run.name, run);
  }
  return facts;
}
