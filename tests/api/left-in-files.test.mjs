// Histograms, text and curves that do not fit into memory are read from their files, and come out as they were logged.
import assert from 'node:assert/strict';
import { appendFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { summary } from '../summary-writer.mjs';
import { EVENTS, event, folderOf, header, open, range, restart, value, write } from './logs-support.mjs';
import { HOSTS, manifestOf, serve } from './urls-support.mjs';

const STEPS = 40;
const PATH = `run/${EVENTS}`;
/** An eighth of the logs below. */
const TIGHT = { memoryLimit: 100_000 };

const buckets = (step) => range(100, (i) => [i + step / 7, i + 1 + step / 7, i * step]);
const story = (step) => `${step} ${'word '.repeat(2500)}`;
const rates = (step) => range(6, (row) => range(100, (i) => row + i / (step + 3)));
const valuesAt = (step) => [
  // As in TensorFlow 1, only a file's first names its plugin.
  value.histogram('weights', buckets(step), step % 100 === 0 ? 'histograms' : ''),
  summary.text('story', [], [story(step)]),
  summary.prCurve('pr', rates(step)),
];
/** Even steps have a record for each value, and odd steps one for all. */
const recordsAt = (step) =>
  step % 2 ? [event(step, step, ...valuesAt(step))] : valuesAt(step).map((one) => event(step, step, one));
const logOf = (steps) => Buffer.concat([header(), ...steps.flatMap(recordsAt)]);
const LOG = logOf(range(STEPS));

const backendOf = (logs) => logs[Symbol.for('tensorpane.connection.1')]().backend;

async function assertHolds(logs, steps = range(STEPS)) {
  const [run] = await logs.runs();
  // At once, so that each pushes the others out of the cache.
  const [histograms, text, curves, distribution] = await Promise.all([
    logs.histograms(run, 'weights'),
    logs.text(run, 'story'),
    logs.prCurves(run, 'pr'),
    logs.distribution(run, 'weights'),
  ]);
  assert.deepEqual([...histograms.steps], steps);
  assert.deepEqual(
    histograms.values,
    steps.map((step) => Float64Array.from(buckets(step).flat())),
  );
  assert.deepEqual(text.values, steps.map(story));
  assert.deepEqual(
    curves.values.map(({ recall }) => [...recall]),
    steps.map((step) => rates(step)[5]),
  );
  assert.equal(distribution.percentiles.at(-1), 100 + steps.at(-1) / 7);
  assert.deepEqual(await logs.problems(), []);
}

function onDisk(t, bytes = LOG) {
  const folder = folderOf(t);
  write(folder, PATH, bytes);
  return folder;
}

async function hosted(t, host) {
  const files = { [PATH]: LOG };
  return `${(await serve(t, { ...files, 'manifest.json': manifestOf(files) }, HOSTS[host])).url}manifest.json`;
}

/** A report's data, written from logs that are themselves mostly in their files. */
async function packed(t) {
  const backend = backendOf(await open(t, onDisk(t), TIGHT));
  const ask = (request) => backend.query(request, new AbortController().signal);
  const kinds = { weights: 'histogram', story: 'text', pr: 'prCurve' };
  const series = Object.entries(kinds).map(([tag, kind]) => ({ run: 'run', tag, kind, media: [] }));
  const pieces = [await ask({ type: 'packStart', runs: ['run'] })];
  while (series.length > 0) {
    const { bytes, count } = await ask({ type: 'packSeries', series });
    pieces.push(bytes);
    series.splice(0, count);
  }
  pieces.push(await ask({ type: 'packEnd', note: '{}' }));
  return Buffer.concat(pieces);
}

const SOURCES = {
  'a folder': onDisk,
  'bytes in memory': () => ({ path: PATH, bytes: LOG }),
  'a gzip file': () => ({ path: `${PATH}.gz`, bytes: gzipSync(LOG) }),
  'a deflated zip': () => ({ path: 'logs.zip', bytes: zipSync({ [PATH]: LOG }) }),
  'a stored zip': () => ({ path: 'logs.zip', bytes: zipSync({ [PATH]: LOG }, { level: 0 }) }),
  'a host that answers ranges': (t) => hosted(t, 'answers ranges'),
  'a host that ignores Range': (t) => hosted(t, 'ignores Range'),
  "a report's data": async (t) => ({ path: 'report', bytes: await packed(t) }),
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`more than fits into memory is read from ${name}`, async (t) => {
    const logs = await open(t, await source(t), TIGHT);
    await assertHolds(logs);
    await assertHolds(logs);
  });
}

test('a log that grows, and is then rewritten, gives what it has now', async (t) => {
  const folder = onDisk(t);
  const logs = await open(t, folder, TIGHT);
  appendFileSync(join(folder, PATH), Buffer.concat(recordsAt(STEPS)));
  await assertHolds(logs);
  await logs.refresh();
  await assertHolds(logs, range(STEPS + 1));
  const others = range(STEPS, (i) => 100 + i);
  write(folder, PATH, logOf(others));
  await logs.refresh();
  await assertHolds(logs, others);
});

test('until a refresh, a file that has changed is named, and never misread', async (t) => {
  const folder = onDisk(t);
  const logs = await open(t, folder, TIGHT);
  const changed = Buffer.from(LOG);
  changed[changed.lastIndexOf('word')] ^= 1;
  write(folder, PATH, changed);
  const code = 'FILE_CHANGED';
  await assert.rejects(logs.text('run', 'story'), { code, message: `${PATH}: the file has changed since it was read` });
  truncateSync(join(folder, PATH), 1000);
  await assert.rejects(logs.text('run', 'story'), { code, message: /^run\/events.*shorter/ });
});

test('what has been read again is remembered', async (t) => {
  const folder = onDisk(t);
  const logs = await open(t, folder, TIGHT);
  await logs.text('run', 'story');
  rmSync(join(folder, PATH));
  assert.deepEqual((await logs.text('run', 'story')).values, range(STEPS, story));
});

test('small logs outlive their files', async (t) => {
  const folder = onDisk(t);
  const logs = await open(t, folder);
  rmSync(join(folder, PATH));
  await assertHolds(logs);
});

test('restarts, damage and tables of hyperparameters are found without going back to the file', async (t) => {
  const table = summary.text('hyperparameters', [], ['|param|value|\n|-|-|\n|rate|0.5|']);
  const misshapen = summary.text('story', [2], ['one']);
  const last = [event(40, 40, misshapen), restart(38, 41), ...recordsAt(38), event(38, 42, table)];
  const logs = await open(t, onDisk(t, Buffer.concat([LOG, ...last])), TIGHT);
  assert.deepEqual(await logs.hparams('run'), { rate: 0.5 });
  const [problem, ...others] = await logs.problems();
  assert.match(problem.message, /skipped the value of "story" at step 40/);
  assert.deepEqual(others, []);
  const { values, superseded } = await logs.text('run', 'story');
  assert.deepEqual(values.slice(-3), [38, 39, 38].map(story));
  assert.deepEqual([...superseded.slice(-4)], [0, 1, 1, 0]);
});
