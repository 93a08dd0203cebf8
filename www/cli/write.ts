/** `tensorpane export`, `report` and `page` */
import { basename, extname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatBytes } from '../base/format.js';
import type { Problem } from '../base/problem.js';
import { EXPORT_FORMATS, type ExportFormat, exportPoints } from '../export/points.js';
import { DEFAULT_MEDIA_MIB, reportHtml } from '../export/report.js';
import { expectComplete, isOfSettings, notingUnreadFiles, sayProblems, unreadFiles } from './incomplete.js';
import { select, selectProblems, withLogs } from './open.js';
import { numberOption, type Options, UsageError } from './options.js';
import { writeWhole } from './output.js';
import { pageTemplate } from './template.js';
import { say } from './terminal.js';

export function requireOutput({ command, output, roots }: Options): string {
  if (!output) throw new UsageError(`${command} needs -o, to say where to write`);
  if (roots.some(({ path }) => resolve(path) === resolve(output))) throw new UsageError('-o names the logs themselves');
  return output;
}

async function write(path: string, chunks: Parameters<typeof writeWhole>[1]): Promise<void> {
  say(`wrote ${path} (${formatBytes(await writeWhole(path, chunks))})`);
}

/** Says what was lost on the way in, and refuses to write out nothing, or what memory cut short. */
function check(problems: Problem[], found: number): void {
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

export function exportCommand(options: Options): Promise<void> {
  const output = options.output === undefined || options.output === '-' ? undefined : requireOutput(options);
  const format = formatOf(options.format, output);
  if (format === 'parquet' && !output && process.stdout.isTTY) throw new UsageError('Parquet is binary; give -o FILE');
  return withLogs(options, async (opened) => {
    const { backend, catalog, problems } = opened;
    check(problems, catalog.runs.length);
    const chunks = exportPoints(backend, format, select(catalog, options));
    await (output ? write(output, chunks) : pipeline(chunks, process.stdout, { end: false }));
    // An export holds no hyperparameters.
    expectComplete(selectProblems(opened, options).filter((problem) => !isOfSettings(problem)));
  });
}

export function reportCommand(options: Options): Promise<void> {
  const output = requireOutput(options);
  const mediaLimit = (numberOption('media_limit', options.media_limit, 1024) ?? DEFAULT_MEDIA_MIB) * 2 ** 20;
  return withLogs(options, async (opened) => {
    const { backend, catalog, problems, attachments } = opened;
    check(problems, catalog.runs.length + attachments.length);
    // Only the last part of each path, since the report leaves this machine.
    const title =
      options.window_title ?? options.roots.map(({ name, path }) => name ?? basename(resolve(path))).join(', ');
    const report = { ...select(catalog, options), mediaLimit, title, onNotice: say };
    const errors: Problem[] = [];
    await write(output, reportHtml(notingUnreadFiles(backend, errors), await pageTemplate(), report));
    sayProblems(errors);
    expectComplete([...selectProblems(opened, options), ...errors]);
  });
}

export async function pageCommand(options: Options): Promise<void> {
  await write(requireOutput(options), [await pageTemplate()]);
}
