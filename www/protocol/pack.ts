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
  tag: string;
  kind: Kind;
  /** For images and audio: the samples, at the index of each point to keep. */
  media: (Uint8Array[] | undefined)[];
}
