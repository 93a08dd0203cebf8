/** What `tensorpane inspect` prints for a tf.data snapshot. */
import { analyze, consume, loadSnapshot } from '../lib/pipeline/snapshot.js';

/** `json` is the whole analysis, with ids as strings. */
export function describePipeline(bytes: Uint8Array, fileName: string): { text: string; json: unknown } {
  try {
    const analysis = consume(loadSnapshot(bytes), analyze);
    const lines = [analysis.verdict, '', ...analysis.advice.map(({ text }) => `- ${text}`)];
    const json = JSON.stringify(analysis, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
    return { text: lines.map(printable).join('\n'), json: JSON.parse(json) };
  } catch (error) {
    if (error instanceof Error) error.message = `${fileName}: ${printable(error.message)}`;
    throw error;
  }
}

/** Node names come from the file, and must not reach a terminal as escape sequences. */
function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, '\uFFFD');
}
