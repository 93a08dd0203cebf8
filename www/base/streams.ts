/** Between web streams and async iterables. Not every browser can iterate a stream. */

/**
 * Lets go of a stream. Cancelling rejects only if the stream has already failed, and then either a read has thrown that
 * same error, or it concerns bytes that nobody wants.
 */
export async function discard(stream: Pick<ReadableStream, 'cancel'> | null): Promise<void> {
  await Promise.allSettled([stream?.cancel()]);
}

export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const reader = stream.getReader();
  try {
    for (;;) {
      const { value, done } = await reader.read();
      if (done) return;
      yield value;
    }
  } finally {
    void discard(reader);
  }
}

const LENT_BYTES = 1 << 20;
const spare: ArrayBuffer[] = [];

/**
 * As `chunksOf`, but in a reused buffer, so a chunk is valid only until the next is asked for. Fresh buffers cost a
 * browser as much as parsing them. With `patience`, it ends early if nothing comes for that many milliseconds.
 */
export async function* lentChunksOf(stream: ReadableStream<Uint8Array>, patience?: number): AsyncGenerator<Uint8Array> {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = stream.getReader({ mode: 'byob' });
  } catch (error) {
    // Not every browser's streams are byte streams, which alone can fill a buffer.
    if (!(error instanceof TypeError)) throw error;
    return yield* chunksOf(stream);
  }
  const giveUp = () => {
    void discard(reader);
  };
  let buffer = spare.pop() ?? new ArrayBuffer(LENT_BYTES);
  try {
    for (;;) {
      const timer = patience && setTimeout(giveUp, patience);
      const { value, done } = await reader.read(new Uint8Array(buffer)).finally(() => clearTimeout(timer));
      buffer = value?.buffer ?? buffer;
      if (done) return;
      yield value;
    }
  } finally {
    // A read that failed keeps the buffer, and leaves it empty here.
    if (buffer.byteLength > 0) spare.push(buffer);
    void discard(reader);
  }
}

export function through(
  chunks: AsyncGenerator<Uint8Array>,
  transform: CompressionStream | DecompressionStream,
): AsyncGenerator<Uint8Array> {
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value as Uint8Array<ArrayBuffer>);
    },
    async cancel() {
      await chunks.return(undefined);
    },
  });
  return chunksOf(source.pipeThrough<Uint8Array>(transform));
}

/** The part from `start` to `end` of a stream that began at zero. */
export async function* within(
  chunks: AsyncIterable<Uint8Array>,
  start: number,
  end: number,
): AsyncGenerator<Uint8Array> {
  let at = 0;
  for await (const chunk of chunks) {
    if (at + chunk.length > start) yield chunk.subarray(Math.max(0, start - at), end - at);
    at += chunk.length;
    if (at >= end) return;
  }
}

export function concat(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

export async function collect(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return concat(chunks);
}
