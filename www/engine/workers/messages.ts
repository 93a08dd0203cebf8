/** Messages between a lane and its worker. The first is the compiled module, and is answered with id 0. */

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export interface Reply {
  id: number;
  result?: unknown;
  /** A trap leaves the wasm instance in an unknown state, and is fatal to the worker. */
  error?: { name: string; code?: string; message: string; fatal: boolean };
}

/** The buffers worth moving rather than copying. Many small transfers are slower than copies. */
export function largeBuffers(value: unknown, depth = 0, found: ArrayBuffer[] = []): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) {
    const buffer = value.buffer as ArrayBuffer;
    if (buffer.byteLength > 64 << 10 && !found.includes(buffer)) found.push(buffer);
  } else if (typeof value === 'object' && value !== null && depth < 3) {
    for (const item of Object.values(value)) largeBuffers(item, depth + 1, found);
  }
  return found;
}
