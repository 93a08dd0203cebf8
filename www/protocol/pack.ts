import type { Problem } from '../base/problem.js';
import type { RunFacts } from './state.js';

/** The note at the end of a report's data. It is part of that format. */
export interface PackNote {
  runs: (RunFacts & { name: string })[];
  problems: Problem[];
}
