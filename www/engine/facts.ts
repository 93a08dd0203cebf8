/** What is known about a run besides its series, gathered from the store, YAML files and reports. */
import { dirName } from '../base/paths.js';
import type { PackNote } from '../protocol/pack.js';
import type { RunFacts } from '../protocol/state.js';
import { type LogFile, runOf } from './file.js';

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const objects = <Item>(list: Item[] | undefined): Item[] => (Array.isArray(list) ? list.filter(isObject) : []);

export function packNotes(file: LogFile): PackNote[] {
  return file.notes.flatMap((json) => {
    try {
      const note = JSON.parse(json) as Partial<PackNote>;
      return { runs: objects(note.runs), problems: objects(note.problems) };
    } catch {
      return {
        runs: [],
        problems: [{ kind: 'damage', file: file.found.path, message: "the report's notes are damaged" }],
      };
    }
  });
}

/** The facts that do not come from event files, by run. */
export function fileFacts(files: readonly LogFile[], prefix: string): Map<string, Partial<RunFacts>> {
  const facts = new Map<string, Partial<RunFacts>>();
  const folderOf = (file: LogFile) => dirName(file.found.path);
  const yaml = new Map(files.filter((file) => file.hparams).map((file) => [folderOf(file), file.hparams]));
  const withEvents = new Set(files.filter(({ found }) => found.format === 'events' && !found.loose).map(folderOf));
  for (const file of files) {
    const { format, direct } = file.found;
    const secondary = format === 'table' && !direct && withEvents.has(folderOf(file));
    facts.set(runOf(file.found), { hparams: yaml.get(folderOf(file)), secondary });
    for (const run of packNotes(file).flatMap((note) => note.runs)) facts.set(prefix + run.name, run);
  }
  return facts;
}
