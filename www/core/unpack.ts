import { unzlibSync } from 'fflate';
import { fromBase64 } from '../base/base64.js';

/** An inlined wasm file is deflated, since base64 would otherwise spoil the server's compression. */
export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  return unzlibSync(fromBase64(packed));
}
