/** What the relative addresses in a manifest are relative to. */
import { probe } from './download.js';
import { isBroken, isRefusal } from './requests.js';

export interface Base {
  url: string;
  /** Goes on the addresses below it that have no query of their own. */
  query: string;
}

/**
 * By the standard, the first: where the manifest came from, without its query. But one signature may cover a whole
 * folder, and a host may send each of a folder's files to a store of its own.
 */
export function basesOf(asked: string, answered: string): Base[] {
  const bases = [answered, asked].flatMap((url) => [
    { url, query: '' },
    { url, query: new URL(url).search },
  ]);
  return [...new Map(bases.map((base) => [resolve('a', base), base])).values()];
}

export function resolve(reference: string, { url, query }: Base): string {
  const address = new URL(reference, url);
  if (query && !address.search && address.href.startsWith(new URL('.', url).href)) address.search = query;
  return address.href;
}

/** Any one file may be missing. */
const FILES_TRIED = 3;

/** Which of the bases the host has the files at. Undefined if that cannot be told. */
export async function findBase(bases: Base[], references: string[], client: number): Promise<number | undefined> {
  const telling = references.filter((one) => bases.some((base) => resolve(one, base) !== resolve(one, bases[0])));
  for (const reference of telling.slice(0, FILES_TRIED)) {
    for (const [index, base] of bases.entries()) {
      const [result] = await Promise.allSettled([probe({ url: resolve(reference, base), client })]);
      if (result.status === 'fulfilled') return index;
      // A refusal that lacks the headers of CORS looks like a host that is down.
      if (!isRefusal(result.reason) && !isBroken(result.reason)) throw result.reason;
    }
  }
  return undefined;
}

/** For a file that is refused when no base is known to work. */
export function hintFor(bases: Base[]): string | undefined {
  if (bases.length < 2) return undefined;
  const how = bases.some(({ query }) => query)
    ? 'is signed, and the signature does not open'
    : 'was redirected, away from';
  return `the manifest's address ${how} its files, so give each a "url" of its own`;
}
