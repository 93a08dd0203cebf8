/** Takes the place of `unpack.ts` in Node's bundles, where the native inflater starts several times faster. */
import { inflateRawSync } from 'node:zlib';

export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  return inflateRawSync(Buffer.from(packed, 'base64'));
}
