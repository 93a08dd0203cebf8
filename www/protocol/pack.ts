import type { Problem } from '../base/problem.js';
import type { Kind } from './data.js';
import type { RunFacts } from './state.js';

/** The note at the end of a report's data. It is part of that format. */
export interface PackNote {
  runs: (RunFacts & { name: string })[];
  problems: Problem[];
}

/** A series to write into a report's data. */
export interface SeriesToPack {
  run: string;
  /** Only this one of its repeats, as a run of this name. */
  repeat?: { index: number; name: string };
  tag: string;
  kind: Kind;
  /** For images and audio: the samples, at the index of each point to keep. */
  media: (Uint8Array[] | undefined)[];
}

/** JSON has no NaN or infinity, which a hyperparameter may be. */
const NOT_FINITE = 'tensorpane:number';

export function encodeNote<Note = PackNote>(note: NoInfer<Note>): string {
  const isNotFinite = (value: unknown) => typeof value === 'number' && !Number.isFinite(value);
  return JSON.stringify(note, (_, value: unknown) => (isNotFinite(value) ? { [NOT_FINITE]: String(value) } : value));
}

/** Throws a `SyntaxError` for damaged text. What it gives is not checked. */
export function decodeNote(json: string): unknown {
  if (!json.includes(NOT_FINITE)) return JSON.parse(json);
  return JSON.parse(json, (_, value: Record<string, unknown> | null) => {
    const spelled = value?.[NOT_FINITE];
    return typeof spelled === 'string' ? Number(spelled) : value;
  });
}
