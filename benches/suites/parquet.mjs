// Parquet in and out, beside DuckDB. The billion points take 8 GB of disk, and some minutes to write the first time.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/shell.mjs';
import { cached, generated, removing, scratch } from '../logs.mjs';
import { median, python } from '../measure.mjs';
import { withPage } from '../viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

const CLI = join(root, 'dist/cli.js');
const RUNS = 16;
const STEPS = 25_000;

/** Sorted by tag, run and step, in DuckDB's default row groups and codec. */
const WRITE = `
import duckdb, sys
path, tags, runs, steps = sys.argv[1], *map(int, sys.argv[2:])
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql(f"""COPY (
  SELECT 'run' || (100 + i // {steps} % {runs}) AS run, 'train/metric' || (10000 + i // {steps * runs}) AS tag,
    i % {steps} AS step, (1 / (1 + i % {steps} / 2000) + hash(i) % 1000000 / 1e7)::FLOAT AS value
  FROM range({tags * runs * steps}) rows(i)
) TO '{path}'""")
print("done")`;

const COPY = `
import duckdb, sys, time
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql(f"CREATE TABLE points AS FROM '{sys.argv[1]}'")
times = []
for _ in range(3):
    start = time.perf_counter()
    duckdb.sql(f"COPY points TO '{sys.argv[2]}'")
    times.append(time.perf_counter() - start)
print(1000 * sorted(times)[1])`;

/** @param {number} tags */
function fleet(tags) {
  const write = (/** @type {string} */ folder) =>
    python(WRITE, [join(folder, 'fleet.parquet'), ...[tags, RUNS, STEPS].map(String)]);
  return join(cached(`fleet-${tags}`, write), 'fleet.parquet');
}

/** Has a process write its peak resident memory, in KiB, to a file as it ends. */
const peakInto = (/** @type {string} */ path) =>
  `data:text/javascript,import { writeFileSync as w } from 'node:fs'; process.on('exit', () => w(${JSON.stringify(path)}, String(process.resourceUsage().maxRSS)))`;

/** @param {string} path */
const megabytesIn = (path) => (1024 * Number(readFileSync(path, 'utf8'))) / 1e6;

/**
 * From starting the command until its page has drawn the first screen.
 * @param {string} file
 * @param {string} peak
 */
async function served(file, peak) {
  rmSync(peak, { force: true });
  const ms = await withPage(async (page, start) => {
    const began = performance.now();
    const url = await start(process.execPath, ['--import', peakInto(peak), CLI, file, '--port', '0', '--no-open']);
    await page.goto(url, { waitUntil: 'commit' });
    await page.waitForFunction(`globalThis.isComplete?.(${RUNS})`, undefined, { polling: 25 });
    return performance.now() - began;
  });
  // The server writes its peak once it has heard that it is to stop.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  return { ms, megabytes: megabytesIn(peak) };
}

/**
 * From picking the file in the page on disk until the same.
 * @param {string} file
 */
const picked = (file) =>
  withPage(async (page) => {
    await page.goto(`file://${join(root, 'dist/tensorpane.html')}`);
    await page.waitForTimeout(1000);
    const began = performance.now();
    await page.locator('#files').setInputFiles(file);
    await page.waitForFunction(`globalThis.isComplete?.(${RUNS})`, undefined, { polling: 25 });
    return performance.now() - began;
  });

/**
 * @param {Report} report
 * @param {string} folder
 */
async function paging(report, folder) {
  const [small, large] = [fleet(25), fleet(2500)];
  const peak = join(folder, 'peak');
  const [ofSmall, ofLarge] = [await served(small, peak), await served(large, peak)];
  const beside = { peerName: '10 million', atMost: 3 };
  report({
    work: 'A billion sorted points: from the command to charts',
    ours: ofLarge.ms,
    peer: ofSmall.ms,
    ...beside,
  });
  report({ work: "The command's peak memory", ours: ofLarge.megabytes, unit: 'MB', atMost: 500 });
  report({ work: 'From picking the file to charts', peer: await picked(small), ours: await picked(large), ...beside });
}

/**
 * @param {Report} report
 * @param {string} folder
 */
function exporting(report, folder) {
  const [output, peak] = [join(folder, 'points.parquet'), join(folder, 'peak')];
  /** @param {string[]} args */
  function exported(...args) {
    const began = performance.now();
    execFileSync(process.execPath, ['--import', peakInto(peak), CLI, 'export', ...args, '-o', output], {
      stdio: 'pipe',
    });
    return performance.now() - began;
  }
  const logs = generated(RUNS, 25, STEPS);
  const ours = median([1, 2, 3].map(() => exported(logs)));
  const megabytes = megabytesIn(peak);
  const peer = Number(python(COPY, [output, join(folder, 'copy.parquet')]));
  const peerName = 'DuckDB, from a table in memory';
  report({ work: 'Export 10 million points, from event files to Parquet', ours, peerName, peer, atMost: 3 });
  const sizes = [output, join(folder, 'copy.parquet')].map((path) => statSync(path).size / 1e6);
  report({ work: 'Its size', ours: sizes[0], unit: 'MB', peerName: 'DuckDB', peer: sizes[1] });
  report({ work: 'The same for one run, with `--run`', ours: exported(logs, '--run', 'config_0/seed_0') });
  exported(generated(5 * RUNS, 25, STEPS));
  const memory = { unit: 'MB', peerName: '10 million', peer: megabytes };
  report({ work: 'Peak memory for 50 million points', ours: megabytesIn(peak), ...memory });
}

/** @param {Report} report */
export default function parquet(report) {
  if (python('import duckdb; print(1)') === undefined) return 'Parquet was not measured: DuckDB is not installed.';
  return removing(scratch(), async (folder) => {
    exporting(report, folder);
    await paging(report, folder);
  });
}
