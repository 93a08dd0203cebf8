/** `tensorpane page`, and what all commands that write share. */
import { resolve } from 'node:path';
import { formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { sayProblems, unreadFiles } from './incomplete.js';
import { type Options, UsageError } from './options.js';
import { writeWhole } from './output.js';
import { pageTemplate } from './template.js';
import { say } from './terminal.js';

export function requireOutput({ command, output, roots }: Options): string {
  if (!output) throw new UsageError(`${command} needs -o, to say where to write`);
  if (roots.some(({ path }) => resolve(path) === resolve(output))) throw new UsageError('-o names the logs themselves');
  return output;
}

export async function write(path: string, chunks: Parameters<typeof writeWhole>[1]): Promise<void> {
  say(`wrote ${path} (${formatBytes(await writeWhole(path, chunks))})`);
}

/** Says what was lost on the way in, and refuses to write out nothing, or what memory cut short. */
export function check(problems: Problem[], found: number): void {
  sayProblems(problems);
  if (problems.some(({ message }) => message.startsWith('not read to its end'))) {
    throw new Error(`the output would be incomplete, so none was written: ${unreadFiles(problems)}`);
  }
  if (found === 0) throw new Error('no logs were found there');
}

export async function pageCommand(options: Options): Promise<void> {
  await write(requireOutput(options), [await pageTemplate()]);
}
