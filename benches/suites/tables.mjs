// Metrics files of 100 MB: the whole of `openLogs`, starting its workers included, against pandas reading the file.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { cache } from '../../scripts/shell.mjs';
import { median, python } from '../measure.mjs';

/** @type {typeof import('../../www/node.js')} */
const { openLogs } = await import(new URL('../../dist/node.js', import.meta.url).href);

const BYTES = 100e6;
const TAGS = Array.from({ length: 20 }, (_, i) => `${i % 2 ? 'train' : 'eval'}/metric_${i}`);

/**
 * A noisy float32 curve, which Python prints with up to 17 digits.
 * @param {number} step
 * @param {number} tag
 */
const value = (step, tag) => Math.fround((tag + 1) / (1 + step / 5000) + 0.05 * (1 + Math.sin(step * step + tag)));

/**
 * Each gives the lines for one step, with a value for every tag.
 * @type {{ file: string, about: string, header: string, lines: (step: number) => string }[]}
 */
const SHAPES = [
  {
    file: 'wide.csv',
    about: 'CSV, 20 columns at full precision',
    header: `step,${TAGS.join()}\n`,
    lines: (step) => `${step},${TAGS.map((_, i) => value(step, i)).join()}\n`,
  },
  {
    file: 'rounded.csv',
    about: 'CSV, 20 columns at four decimals',
    header: `step,${TAGS.join()}\n`,
    lines: (step) => `${step},${TAGS.map((_, i) => value(step, i).toFixed(4)).join()}\n`,
  },
  {
    file: 'long.csv',
    about: 'CSV, a long table in step order',
    header: 'run,tag,step,value\n',
    lines: (step) => TAGS.map((tag, i) => `baseline,${tag},${step},${value(step, i)}\n`).join(''),
  },
  {
    file: 'wide.jsonl',
    about: 'JSON Lines, 20 keys',
    header: '',
    lines: (step) => `{"step": ${step}, ${TAGS.map((tag, i) => `"${tag}": ${value(step, i)}`).join(', ')}}\n`,
  },
];

/** @param {(typeof SHAPES)[0]} shape */
function write({ file, header, lines }) {
  const path = join(cache, 'tables', file);
  if (existsSync(path)) return path;
  mkdirSync(join(cache, 'tables'), { recursive: true });
  const handle = openSync(`${path}.part`, 'w');
  for (let step = 0, size = writeSync(handle, header); size < BYTES; step += 100) {
    size += writeSync(handle, Array.from({ length: 100 }, (_, i) => lines(step + i)).join(''));
  }
  closeSync(handle);
  renameSync(`${path}.part`, path);
  return path;
}

/** Leaves out Python's start and the import. */
const PANDAS = `
import sys, time, pandas
path = sys.argv[1]
start = time.perf_counter()
frame = pandas.read_csv(path) if path.endswith(".csv") else pandas.read_json(path, lines=True)
print(1000 * (time.perf_counter() - start), frame["step"].nunique())`;

/** @param {import('../measure.mjs').Report} report */
export default async function (report) {
  for (const shape of SHAPES) {
    const path = write(shape);
    const [ours, theirs] = /** @type {number[][]} */ ([[], []]);
    // Taking turns shares any other load on the machine between the two.
    for (let i = 0; i < 5; i++) {
      const start = performance.now();
      const logs = await openLogs(path);
      ours.push(performance.now() - start);
      const [run] = await logs.runs();
      const { steps } = await logs.scalars(run, TAGS[19]);
      const complete = (await logs.tags()).length === TAGS.length && (await logs.problems()).length === 0;
      await logs.close();
      const [milliseconds, rows = steps.length] = python(PANDAS, [path])?.split(' ').map(Number) ?? [];
      if (!complete || rows !== steps.length) throw new Error(`${path} was not read whole`);
      if (milliseconds !== undefined) theirs.push(milliseconds);
    }
    const isCsv = path.endsWith('.csv');
    report({
      work: `Load 100 MB of ${shape.about}`,
      ours: median(ours),
      peerName: isCsv ? 'pandas.read_csv' : 'pandas.read_json',
      peer: theirs.length > 0 ? median(theirs) : undefined,
      atLeast: 1,
    });
  }
}
