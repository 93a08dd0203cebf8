/** Messages and progress, on standard error. */
import { formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import type { Progress } from '../protocol/data.js';

/** Names come from files, and must not be able to steer the terminal. */
export const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);

export function say(message: string): void {
  console.error(`tensorpane: ${printable(message)}`);
}

export function describeProblem({ kind, file, offset, message }: Problem): string {
  return printable(`${kind}: ${file}${offset ? ` at byte ${offset}` : ''}: ${message}`);
}

let drawnAt = 0;

/** Replaces the status line of a terminal; empty text removes it. */
export function status(text: string): void {
  if (!process.stderr.isTTY || (text !== '' && performance.now() - drawnAt < 80)) return;
  drawnAt = performance.now();
  process.stderr.write(`\r\x1b[K${text}`);
}

export function showProgress({ loadedBytes, totalBytes, loadedFiles, totalFiles }: Progress): void {
  status(`Reading ${loadedFiles} of ${totalFiles} files, ${formatBytes(loadedBytes)} of ${formatBytes(totalBytes)}`);
}
