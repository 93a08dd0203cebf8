/** `tensorpane export` and `page`, and what all commands that write share. */
import { extname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { EXPORT_FORMATS, type ExportFormat, exportPoints } from '../export/points.js';
import { tagsIn } from '../protocol/catalog.js';
import { expectComplete, isOfSettings, sayProblems, unreadFiles } from './incomplete.js';
import { expectNoInput, liesAmongLogs } from './inputs.js';
import { noSuchTag, select, selectProblems, withLogs } from './open.js';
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

function formatOf(asked: string | undefined, output = ''): ExportFormat {
  const extension = extname(output).slice(1).toLowerCase();
  const wanted = asked ?? (/^(nd)?json$/.test(extension) ? 'jsonl' : extension);
  const format = EXPORT_FORMATS.find((name) => name === wanted);
  const expected = `expected one of ${EXPORT_FORMATS.join(', ')}`;
  if (!format && asked !== undefined) throw new UsageError(`--format is "${asked}"; ${expected}`);
  if (/^(gz|zip|xlsx?)$/.test(extension)) throw new UsageError(`export writes no .${extension} file; ${expected}`);
  return format ?? 'csv';
}

export async function exportCommand(options: Options): Promise<void> {
  const output = options.output === undefined || options.output === '-' ? undefined : requireOutput(options);
  const format = formatOf(options.format, output);
  if (format === 'parquet' && !output && process.stdout.isTTY) throw new UsageError('Parquet is binary; give -o FILE');
  await expectNoInput(options, output);
  return withLogs(options, async (opened) => {
    const { backend, catalog, problems } = opened;
    check(problems, catalog.runs.length);
    const selection = select(catalog, options);
    const hasTag = (run: string) => tagsIn(catalog, run).some(({ tag }) => selection.tags.has(tag));
    if (options.tag !== undefined && !selection.runs.some(hasTag)) throw noSuchTag(options);
    const chunks = exportPoints(backend, format, selection);
    await (output ? write(output, chunks) : pipeline(chunks, process.stdout, { end: false }));
    if (output && format !== 'parquet' && liesAmongLogs(output, options)) {
      say(`${output} lies among the logs, and will be read as more runs from now on`);
    }
    // An export holds no hyperparameters.
    expectComplete(selectProblems(opened, options).filter((problem) => !isOfSettings(problem)));
  });
}

export async function pageCommand(options: Options): Promise<void> {
  await write(requireOutput(options), [await pageTemplate()]);
}
