// Figures against their golden SVGs. After a change that is meant to alter them, run this with
// TENSORPANE_UPDATE_FIGURES=1, and look at the new pictures before committing them.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { openLogs } from '../../dist/node.js';
import { figureCases, measure, TIME_ZONE, writeLogs } from './figure-cases.mjs';
import { importSource } from './source-support.mjs';

process.env.TZ = TIME_ZONE;

const charts = await importSource(
  'viewer/cards/pr-curve/figure',
  'viewer/charts/histogram-figure',
  'viewer/charts/picture',
  'viewer/charts/scalar-figure',
  'viewer/charts/scalar-notes',
  'viewer/charts/svg',
  'viewer/model/colors',
);

const dir = mkdtempSync(join(tmpdir(), 'tensorpane-figures-'));
const logs = await openLogs(writeLogs(dir));
after(async () => {
  await logs.close();
  rmSync(dir, { recursive: true });
});

const GOLDEN = new URL('../fixtures/figures/', import.meta.url);
const cases = figureCases(logs, charts);

async function draw(name) {
  const { figure, ink = charts.PAPER, width = charts.PICTURE_WIDTH } = cases[name];
  return charts.toSvg(charts.compose(name, await figure(ink), { width, ink, measure })).text();
}

for (const name of Object.keys(cases)) {
  test(`the figure "${name}" equals its golden picture`, async () => {
    const file = new URL(`${name}.svg`, GOLDEN);
    const svg = await draw(name);
    if (process.env.TENSORPANE_UPDATE_FIGURES === '1') writeFileSync(file, svg);
    assert.deepEqual(svg.split('\n'), readFileSync(file, 'utf8').split(/\r?\n/));
  });
}

test('every golden picture has a case', () => {
  const names = Object.keys(cases).map((name) => `${name}.svg`);
  assert.deepEqual(readdirSync(GOLDEN).sort(), names.sort());
});

/** The corners of each path inside the plot, as shares of its width and of its height from the bottom. */
async function drawnShares(name) {
  const svg = await draw(name);
  const [left, top, width, height] = /<clipPath.*x="(.*)" y="(.*)" width="(.*)" height="(.*)"/
    .exec(svg)
    .slice(1)
    .map(Number);
  const paths = /<g clip-path[^]*<\/g>/.exec(svg)[0].matchAll(/ d="([^"]*)"/g);
  const share = ([, x, y]) => [(x - left) / width, 1 - (y - top) / height];
  return Array.from(paths, ([, d]) => Array.from(d.matchAll(/[ML]([-\d.]+) ([-\d.]+)/g), share));
}

/** Coordinates are rounded to a hundredth of a pixel. */
function assertNear(actual, wanted) {
  assert.equal(actual.length, wanted.length);
  const numbers = wanted.flat();
  const isNear = actual.flat().every((number, i) => Math.abs(number - numbers[i]) < 2e-5);
  assert.ok(isNear, `${JSON.stringify(actual)} is not ${JSON.stringify(wanted)}`);
}

/** A y axis has a margin of 5% of the data's range at each end. */
const withMargin = (share) => (share + 0.05) / 1.1;

test('a parabola is drawn at its values', async () => {
  const [line] = await drawnShares('line');
  const wanted = Array.from({ length: 11 }, (_, step) => [step / 10, withMargin(step ** 2 / 100)]);
  assertNear(line, wanted);
});

test('a power law is straight on log axes', async () => {
  const [line] = await drawnShares('log-axes');
  const wanted = [0, 1, 2, 3].map((decade) => [decade / 3, withMargin(1 - decade / 3)]);
  assertNear(line, wanted);
});

test('a precision-recall curve is drawn at its counts, without the threshold that predicts nothing', async () => {
  const [good] = await drawnShares('pr-curve');
  const points = [
    [1, 10 / 20],
    [0.9, 9 / 12],
    [0.8, 8 / 9],
    [0.5, 1],
  ];
  const wanted = points.map((point) => point.map((value) => (value + 0.02) / 1.04));
  assertNear(good, wanted);
});

test('wall time is ticked on the local hour', async () => {
  // The first point is at 22:13:20 UTC, which is 03:43:20 there, and the last is six hours later.
  const [, x] = /<text x="(\d+)"[^>]*>04:00</.exec(await draw('wall-time'));
  const [, left, width] = /<clipPath.*x="(\d+)".*width="(\d+)"/.exec(await draw('wall-time'));
  assert.equal(Number(x), Math.round(Number(left) + (1000 / (6 * 3600)) * width));
});
