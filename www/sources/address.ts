/** A URL as an origin. The code that lists it loads when one is opened. */
import { failure, messageOf } from '../base/errors.js';
import { type Listing, MANIFEST_FILE, type Origin } from './origin.js';

/** For messages, which end up in reports: a query or a password may be what grants access. */
const withoutSecrets = (url: string) => url.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//');

/** Where a source's manifest or file is. */
export function addressOf(given: string | URL): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const refuse = (fault: string) => failure('TypeError', 'BAD_SOURCE', `"${withoutSecrets(String(given))}" ${fault}`);
  if (typeof given === 'string' && !base && !/^[a-z]+:/i.test(given)) {
    throw refuse('is not a URL; to open a path, import from "tensorpane/node"');
  }
  if (!URL.canParse(given, base)) throw refuse('is not a valid URL');
  const address = new URL(given, base);
  if (address.pathname.endsWith('/')) address.pathname += MANIFEST_FILE;
  return address;
}

export function urlOrigin(given: string | URL, client: number): Origin {
  const url = addressOf(given).href;
  const name = withoutSecrets(url);
  let list: (() => Promise<Listing>) | undefined;
  return {
    name,
    key: url,
    url,
    async list() {
      try {
        list ??= (await import('./http/listing.js')).listerOf({ url, client });
        return await list();
      } catch (error) {
        throw failure('Error', (error as { code?: string }).code ?? 'NETWORK', `${name}: ${messageOf(error)}`, error);
      }
    },
  };
}
