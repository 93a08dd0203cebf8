// Compares one of tests/fixtures/cases with its expected.json. The fixtures' page explains the fields.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { open } from './logs-support.mjs';

export const casePath = (path) => fileURLToPath(new URL(`../fixtures/cases/${path}`, import.meta.url));

/** `[step, value]` of the points that are not superseded, in step order. */
export function keptPoints({ steps, values, superseded }) {
  const points = Array.from(steps, (step, i) => [step, values[i]]);
  return points.filter((_, i) => !superseded[i]).sort(([a], [b]) => a - b);
}

function isLine(points, { steps, values, atLeast, anyX }) {
  // Event files hold float32.
  const isClose = (value, wanted) => Object.is(value, wanted) || Math.abs(value / wanted - 1) <= 1e-7;
  const isPoint = ([step, value], i) => (anyX || step === steps[i]) && (!values || isClose(value, Number(values[i])));
  if (atLeast) return [...steps.keys()].every((i) => points.some((point) => isPoint(point, i)));
  return points.length === steps.length && points.every(isPoint);
}

async function linesMatching(logs, wanted) {
  const lines = [];
  for (const run of await logs.runs()) {
    if (!run.match(wanted.run)) continue;
    for (const { tag, kind } of await logs.tags(run)) {
      if (kind === 'scalar' && tag.match(wanted.tag)) lines.push(keptPoints(await logs.scalars(run, tag)));
    }
  }
  return lines;
}

async function checkCase(t, name) {
  const expected = JSON.parse(readFileSync(casePath(`${name}/expected.json`), 'utf8'));
  const logs = await open(t, join(casePath(`${name}/logs`), expected.open ?? ''));
  const runs = await logs.runs();
  if (expected.runCount === undefined) assert.notDeepEqual(runs, []);
  else assert.equal(runs.length, expected.runCount);
  for (const wanted of expected.lines ?? []) {
    const lines = await linesMatching(logs, wanted);
    const found = lines.some((points) => isLine(points, wanted));
    assert.ok(found, `/${wanted.tag}/ of /${wanted.run}/ is ${JSON.stringify(lines)}`);
  }
  for (const [pattern, wanted] of Object.entries(expected.hparams ?? {})) {
    const hparams = await logs.hparams(runs.find((run) => run.match(pattern)));
    for (const [key, value] of Object.entries(wanted)) {
      const nested = key.split('/').reduce((inner, part) => inner?.[part], hparams);
      assert.equal(hparams[key] ?? nested ?? null, value, `${key} of /${pattern}/`);
    }
  }
  if (expected.problem) assert.notDeepEqual(await logs.problems(), []);
}

/** A test for each case of a group. */
export function testCases(group) {
  for (const name of readdirSync(casePath(group))) test(`${group}/${name}`, (t) => checkCase(t, `${group}/${name}`));
}
