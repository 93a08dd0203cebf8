/** Handing a file to the user. */
import { sleep } from '../../base/sleep.js';

export function download(name: string, extension: string, blob: Blob): void {
  const stem = name.replace(/[^\p{L}\p{N}_.=-]+/gu, '_').replace(/^[._]+|[._]+$/g, '');
  const href = URL.createObjectURL(blob);
  const link = document.createElement('a');
  link.href = href;
  link.download = `${[...stem].slice(0, 80).join('') || 'tensorpane'}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

type Pieces = AsyncIterable<string | Uint8Array>;

/** Each piece becomes a Blob at once, which the browser may keep on disk. */
export async function blobOf(pieces: Pieces): Promise<Blob> {
  const parts = [];
  let breathed = performance.now();
  for await (const piece of pieces) {
    parts.push(new Blob([piece as BlobPart]));
    if (performance.now() - breathed < 20) continue;
    await sleep();
    breathed = performance.now();
  }
  return new Blob(parts, { type: 'application/octet-stream' });
}

/** Nothing is saved unless all of it is made. */
export async function downloadStream(name: string, extension: string, pieces: Pieces): Promise<void> {
  download(name, extension, await blobOf(pieces));
}
