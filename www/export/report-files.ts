/** Whose an array or a snapshot is. Only its folder can tell. */
import { foldersAbove } from '../base/paths.js';
import type { Attachment } from '../protocol/state.js';
import type { Holdings, RunChoice } from './report-runs.js';

export interface FileChoice {
  /** In the folder of a chosen run, which no other run shares. */
  own: Attachment[];
  /** Those that may be anyone's, and so are for the user to choose. The rest belong to runs that are left out. */
  loose: Attachment[];
  /** The paths of the loose ones that have only chosen runs around them. */
  suggested: string[];
}

/** Of the runs in a folder and below it. */
interface Census {
  someChosen: boolean;
  allChosen: boolean;
}

export function chooseFiles({ catalog, facts, attachments }: Holdings, { kept, whole }: RunChoice): FileChoice {
  const touched = new Set(kept.map(({ entry }) => entry.name));
  const folders = new Map<string, Census>();
  const runAt = new Map<string, string>();
  for (const [i, { name }] of catalog.runs.entries()) {
    // Such a table is the same training as the event files beside it.
    if (facts[i].secondary && !touched.has(name)) continue;
    const path = name === '.' ? '' : name;
    runAt.set(path, name);
    for (const folder of [path, ...foldersAbove(path)]) {
      const { someChosen, allChosen } = folders.get(folder) ?? { someChosen: false, allChosen: true };
      folders.set(folder, { someChosen: someChosen || touched.has(name), allChosen: allChosen && whole.has(name) });
    }
  }
  const choice: FileChoice = { own: [], loose: [], suggested: [] };
  for (const file of attachments) {
    const folder = foldersAbove(file.path).find((path) => folders.has(path)) ?? '';
    const { someChosen, allChosen } = folders.get(folder) ?? { someChosen: false, allChosen: true };
    const run = runAt.get(folder);
    if (folder !== '' && !someChosen) continue;
    if (run !== undefined && allChosen) {
      choice.own.push(file);
    } else {
      choice.loose.push(file);
      if (allChosen) choice.suggested.push(file.path);
    }
  }
  return choice;
}
