/** What a stream says besides its numbers: `Note` in `src/formats/trackers/note.rs`, where NaN becomes null. */

export interface RunNote {
  type: 'run';
  project: string;
  group: string;
  jobType: string;
  name: string;
  notes: string;
  tags: string[];
}

export interface ObjectNote {
  type: 'object';
  run: string | null;
  tag: string;
  step: number;
  time: number | null;
  json: string;
}

export type Note =
  | RunNote
  | ObjectNote
  | { type: 'config'; path: string[]; json: string | null }
  | { type: 'axis'; tags: string; metric: string }
  | { type: 'continued' };

export const parseNotes = (notes: readonly string[]): Note[] => notes.map((note) => JSON.parse(note) as Note);

/** A run's notes, and after them its labels, in Markdown. */
export function notesWith(notes: string | undefined, labels: Record<string, readonly string[]>): string {
  const given = Object.entries(labels).filter(([, items]) => items.some(Boolean));
  return [notes, ...given.map(([name, items]) => `${name}: ${items.join(', ')}`)].filter(Boolean).join('\n\n');
}
