/** The standalone page is built with `www/page/packed-sqlite.ts` in place of this. */
import { packed } from '../../build/sqlite/packed.js';

export const packedSqlite = (): Promise<string> => Promise.resolve(packed);
