/** What the paged formats share with the entry. They load on first use, so they are handed it and do not import it. */
import { logsCore } from '../../core/logs.js';
import { isSeekable, pinned, readRange } from '../../sources/bytes.js';
import { provideGunzip } from '../../sources/inflate.js';
import { gunzip } from '../archives/gunzip.js';

export function pagingTools() {
  provideGunzip(gunzip);
  return { core: logsCore(), readRange, isSeekable, pinned };
}

export type Tools = ReturnType<typeof pagingTools>;
