/** What the parts of the analysis are handed. They load on first use, and so import nothing large. */
import { failure } from '../../base/errors.js';
import type { Reply, Request } from '../../protocol/queries.js';
import type { Changes } from '../changes.js';
import type { Lane } from '../workers/pool.js';

export type Ask = <Asked extends Request>(request: Asked) => Promise<Reply<Asked>>;

export interface AnalysisHost {
  changes: Changes;
  store(): Lane;
  newFileId(): number;
}

export function expect(holds: boolean, what: string): asserts holds {
  if (!holds) throw failure('ValueError', 'INVALID_OPTIONS', `expected ${what}`);
}

export const isUnknown = (error: unknown): boolean => (error as Error).name === 'KeyError';
