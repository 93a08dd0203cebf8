// Stores that the real clients wrote, copies of them to change, and what those clients' own readers give.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fixture } from './cli-support.mjs';
import { contents, folderOf, open } from './logs-support.mjs';

export const STORES = readdirSync(fixture('trackers')).filter((name) => /-\d/.test(name));

export const storeOf = (name) => fixture(`trackers/${name}/logs`);

export function copyOf(t, ...names) {
  const folder = folderOf(t);
  for (const name of names) cpSync(storeOf(name), folder, { recursive: true });
  return folder;
}

/** By path, in the folder. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
}

export function pathLike(folder, pattern) {
  const paths = readdirSync(folder, { recursive: true }).sort();
  return join(
    folder,
    paths.find((path) => pattern.test(path)),
  );
}

/** Runs SQL through Python's own SQLite, and gives the rows of its last statement. */
export function sql(database, ...statements) {
  const program = `
import json, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
for statement in sys.argv[2:]:
    rows = connection.execute(statement).fetchall()
print(json.dumps(rows))`;
  return JSON.parse(execFileSync('python3', ['-c', program, database, ...statements], { maxBuffer: 1 << 26 }));
}

/** After a refresh, the logs are as a fresh load finds them. */
export async function assertFollows(t, logs, folder) {
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
}

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const zipped = ({ steps, values }, item = (value) => [value]) =>
  Array.from(steps, (step, i) => [step, ...item(values[i], i)]);

async function assertRun(logs, run, expected) {
  const tagsOf = async (wanted) => (await logs.tags(run)).filter(({ kind }) => kind === wanted).map(({ tag }) => tag);
  const { data_url: address, ...hparams } = await logs.hparams(run);
  assert.deepEqual(hparams, expected.hparams);
  assert.ok(address === undefined || address === 'https://example.org/data');

  assert.deepEqual((await tagsOf('scalar')).sort(), Object.keys(expected.scalars).sort());
  for (const [tag, points] of Object.entries(expected.scalars)) {
    const { steps, values, wallTimes, superseded } = await logs.scalars(run, tag);
    assert.deepEqual(
      [...values],
      points.map(([, value]) => Number(value)),
      tag,
    );
    assert.ok(!superseded.includes(1), tag);
    points.forEach(([step, , time], i) => {
      // System metrics have no steps of their own.
      if (step !== null) assert.equal(steps[i], step, tag);
      assert.ok(time === null ? Number.isNaN(wallTimes[i]) : Math.abs(wallTimes[i] - time) < 1e-6, `time of ${tag}`);
    });
  }
  for (const [tag, records] of Object.entries(expected.histograms)) {
    const rows = records.map(([step, edges, counts]) => [
      step,
      counts.flatMap((count, i) => [edges[i], edges[i + 1], count]),
    ]);
    assert.deepEqual(
      zipped(await logs.histograms(run, tag), (numbers) => [[...numbers]]),
      rows,
    );
  }
  for (const [tag, records] of Object.entries(expected.text))
    assert.deepEqual(zipped(await logs.text(run, tag)), records);

  assert.deepEqual((await tagsOf('image')).sort(), Object.keys(expected.images).sort());
  for (const [tag, records] of Object.entries(expected.images)) {
    const sizes = records.map(([step, hashes]) => [step, { width: 12, height: 8, count: hashes.length }]);
    assert.deepEqual(zipped(await logs.images(run, tag)), sizes);
    for (const [index, [, hashes]] of records.entries()) {
      for (const [sample, hash] of hashes.entries())
        assert.equal(sha256(await logs.image(run, tag, index, sample)), hash);
    }
  }
}

/** The logs have the runs of these stores and no other, with the values that their clients give. */
export async function assertAsItsClientReads(logs, ...names) {
  const runs = names.flatMap((name) =>
    Object.entries(JSON.parse(readFileSync(fixture(`trackers/${name}/expected.json`)))),
  );
  assert.deepEqual((await logs.runs()).sort(), runs.map(([run]) => run).sort());
  for (const [run, expected] of runs) await assertRun(logs, run, expected);
}
