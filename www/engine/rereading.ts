/** Going back to a log for what the store left in it. */
import { groupBy } from '../base/collections.js';
import { failure } from '../base/errors.js';
import type { Found } from './found.js';
import type { Holdings } from './holdings.js';
import type { Attempt, Need } from './workers/supply.js';

/** Runs `work` on the log that has this number in the store. An error names it. */
export async function inFile<Result>(
  holdings: Holdings,
  id: number,
  work: (found: Found) => Promise<Result>,
): Promise<Result> {
  const found = holdings.loader.files.find((file) => file.id === id)?.found;
  if (!found) throw failure('KeyError', 'NOT_FOUND', 'its file is no longer there');
  try {
    return await work(found);
  } catch (error) {
    if (error instanceof Error) error.message = `${found.path}: ${error.message}`;
    throw error;
  }
}

/** Asks the store, and reads what it misses, until it answers. A log that is growing may take more than two tries. */
export async function withPayloads<Answer>(
  holdings: Holdings,
  { run, tag, kind }: Omit<Need, 'supplies'>,
  ask: (need: Need) => Promise<Attempt<Answer>>,
): Promise<Answer> {
  const need: Need = { run, tag, kind, supplies: [] };
  for (;;) {
    const attempt = await ask(need);
    if ('answer' in attempt) return attempt.answer;
    for (const [file, places] of groupBy(attempt.missing, (place) => place.file)) {
      const bytes = await inFile(holdings, file, ({ format, location }) =>
        holdings.pool.lane().call('reread', format.name, location, kind, places),
      );
      need.supplies.push({ file, count: places.length, bytes });
    }
  }
}
