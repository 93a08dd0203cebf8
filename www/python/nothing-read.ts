import { expectReadable, type Opened } from '../cli/open.js';

/** An empty table is no answer for logs of which damage has left nothing. */
export function expectSomething(opened: Opened): void {
  expectReadable(opened);
  const loss = opened.problems.find(({ kind }) => kind === 'damage' || kind === 'error');
  if (loss && opened.catalog.tags.length === 0) throw new Error(`${loss.file}: ${loss.message}`);
}
