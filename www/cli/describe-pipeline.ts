/** What `tensorpane inspect` prints for a tf.data snapshot. */
import { analyze, consume, loadSnapshot } from '../lib/pipeline/snapshot.js';
import type { PipelineAdvice } from '../lib/pipeline/types.js';

/** `json` is the whole analysis, with ids as strings. */
export function describePipeline(
  bytes: Uint8Array,
  fileName: string,
  threadPoolSize?: number,
): { text: string; json: unknown } {
  try {
    const analysis = consume(loadSnapshot(bytes), (snapshot) => analyze(snapshot, { threadPoolSize }));
    const lines = [analysis.verdict, '', ...analysis.advice.flatMap(adviceLines)];
    if (analysis.threadPool.source === 'assumed') lines.push('', "To give the pool's size, add --thread_pool_size N.");
    const json = JSON.stringify(analysis, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
    return { text: lines.map(printable).join('\n').trimEnd(), json: JSON.parse(json) };
  } catch (error) {
    if (error instanceof Error) error.message = `${fileName}: ${printable(error.message)}`;
    throw error;
  }
}

/** Code is not indented, so that it runs as it is pasted. */
function adviceLines({ text, code }: PipelineAdvice): string[] {
  return code ? [`- ${text}`, '', ...code.split('\n'), ''] : [`- ${text}`];
}

/** Node names come from the file, and must not reach a terminal as escape sequences. */
function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, '\uFFFD');
}
