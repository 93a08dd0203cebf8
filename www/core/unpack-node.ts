/** Takes the place of `unpack.ts` in Node's bundles, where the native inflater starts several times faster. */
import { inflateSync } from 'node:zlib';

export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  return inflateSync(Buffer.from(packed, 'base64'));
}
