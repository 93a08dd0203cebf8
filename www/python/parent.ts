/** This process's ties to the Python that started it. */
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';

const GLANCE_MS = 500;

/** Python sends nothing more until this line has been answered. */
export async function firstLine(input: Readable): Promise<string> {
  const lines = createInterface({ input });
  const [line] = (await once(lines, 'line')) as [string];
  lines.close();
  return line;
}

/** Even if Python is killed. Its pipes then stay open for as long as any process that it had forked lives on. */
export function endWithParent(): void {
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent) process.exit(1);
  }, GLANCE_MS).unref();
  process.stdout.on('error', () => process.exit(1));
}
