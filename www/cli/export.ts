/** `tensorpane export` */
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Problem } from '../base/problem.js';
import { CSV_HEADER, EXPORT_FORMATS, type ExportFormat, exportPoints, type Selection } from '../export/points.js';
import { tagsIn } from '../protocol/catalog.js';
import { diskOrigin } from '../sources/disk-origin.js';
import { expectComplete, isOfSettings } from './incomplete.js';
import { expectNoInput, liesAmongLogs } from './inputs.js';
import { expectReadable, matches, noMatch, noSuchTag, type Opened, originOf, withOrigin } from './open.js';
import { type Options, UsageError } from './options.js';
import { removingOnFailure, writeWhole } from './output.js';
import { inShares, type Share } from './shares.js';
import { say } from './terminal.js';
import { check, requireOutput, write } from './write.js';

type Chunks = AsyncIterable<Uint8Array | string>;
type Chosen = Share & { selection: Selection };

function formatOf(asked: string | undefined, output = ''): ExportFormat {
  const extension = extname(output).slice(1).toLowerCase();
  const wanted = asked ?? (/^(nd)?json$/.test(extension) ? 'jsonl' : extension);
  const format = EXPORT_FORMATS.find((name) => name === wanted);
  const expected = `expected one of ${EXPORT_FORMATS.join(', ')}`;
  if (!format && asked !== undefined) throw new UsageError(`--format is "${asked}"; ${expected}`);
  if (/^(gz|zip|xlsx?)$/.test(extension)) throw new UsageError(`export writes no .${extension} file; ${expected}`);
  return format ?? 'csv';
}

/** The shares that have points to export. It fails if none has, and adds the problems of all to `problems`. */
async function* chosenIn(
  shares: AsyncIterable<Share>,
  options: Options,
  problems: Problem[],
  expectAny: typeof expectReadable,
): AsyncGenerator<Chosen, void> {
  const found = { runs: 0, chosenRuns: 0, chosenShares: 0 };
  for await (const share of shares) {
    const { catalog, isLast, skippedRuns } = share;
    if (share.isOnly) expectAny(share);
    const runs = matches(
      'run',
      options.run,
      catalog.runs.map(({ name }) => name),
    );
    const tags = new Set(
      matches(
        'tag',
        options.tag,
        catalog.tags.map(({ tag }) => tag),
      ),
    );
    const hasTag = (run: string) => tagsIn(catalog, run).some(({ tag }) => tags.has(tag));
    const isChosen = options.tag === undefined ? runs.length > 0 : runs.some(hasTag);
    found.runs += catalog.runs.length + skippedRuns;
    found.chosenRuns += runs.length;
    found.chosenShares += Number(isChosen);

    check(share.problems, isLast ? found.runs : 1);
    if (isLast && found.chosenRuns === 0) throw noMatch('run', options.run);
    if (isLast && found.chosenShares === 0) throw noSuchTag(options);
    if (isChosen) yield { ...share, selection: { runs, tags } };
    // Only now, since damage to a page shows when that is read.
    problems.push(...(await share.problemsOfRuns(runs)));
  }
}

/** Reads the first share before any output is opened, so that its faults are not told as a failure to write. */
async function begun(shares: AsyncGenerator<Chosen, void>): Promise<AsyncIterable<Chosen>> {
  const first = await shares.next();
  return (async function* () {
    if (!first.done) yield first.value;
    yield* shares;
  })();
}

async function* asText(shares: AsyncIterable<Chosen>, format: ExportFormat): Chunks {
  let hasHeader = false;
  for await (const { backend, selection } of shares) {
    for await (const chunk of exportPoints(backend, format, selection)) {
      if (!hasHeader || chunk !== `${CSV_HEADER}\n`) yield chunk;
      hasHeader = true;
    }
  }
}

/** Parquet goes by tag and shares by run, so several shares are written aside, and then paged as one table. */
async function writeParquet(
  shares: AsyncIterable<Chosen>,
  options: Options,
  beside: string,
  send: (chunks: Chunks) => Promise<void>,
): Promise<void> {
  const chunksOf = (backend: Opened['backend'], selection: Selection) => exportPoints(backend, 'parquet', selection);
  const folder = join(beside, `tensorpane-export.${process.pid}.partial`);
  await removingOnFailure(folder, async () => {
    let parts = 0;
    for await (const { backend, selection, isLast } of shares) {
      if (isLast && parts === 0) await send(chunksOf(backend, selection));
      else await writePart(folder, parts++, chunksOf(backend, selection));
    }
    if (parts === 0) return;
    await withOrigin(diskOrigin(folder), { ...options, step_column: 'step' }, ({ backend, catalog, problems }) => {
      expectComplete(problems);
      return send(chunksOf(backend, { runs: catalog.runs.map(({ name }) => name) }));
    });
    await rm(folder, { recursive: true });
  });
}

async function writePart(folder: string, index: number, chunks: Chunks): Promise<void> {
  if (index === 0) await mkdir(folder, { mode: 0o700 });
  await writeWhole(join(folder, `part-${index}.parquet`), chunks);
}

/** Gives the problems of the chosen runs, each of which has been said. */
export async function writeExport(options: Options, expectAny = expectReadable): Promise<Problem[]> {
  const output = options.output === undefined || options.output === '-' ? undefined : requireOutput(options);
  const format = formatOf(options.format, output);
  if (format === 'parquet' && !output && process.stdout.isTTY) throw new UsageError('Parquet is binary; give -o FILE');
  await expectNoInput(options, output);
  const problems: Problem[] = [];
  const shares = await begun(chosenIn(inShares(await originOf(options), options), options, problems, expectAny));
  const send = (chunks: Chunks) => (output ? write(output, chunks) : pipeline(chunks, process.stdout, { end: false }));
  if (format === 'parquet') await writeParquet(shares, options, output ? dirname(output) : tmpdir(), send);
  else await send(asText(shares, format));
  if (output && format !== 'parquet' && liesAmongLogs(output, options)) {
    say(`${output} lies among the logs, and will be read as more runs from now on`);
  }
  return problems;
}

export async function exportCommand(options: Options): Promise<void> {
  const problems = await writeExport(options);
  // An export holds no hyperparameters.
  expectComplete(problems.filter((problem) => !isOfSettings(problem)));
}
