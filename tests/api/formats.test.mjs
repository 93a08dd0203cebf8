// Walks the registry: every format has a folder in fixtures/formats, with a file that opens as that format.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { open } from './logs-support.mjs';
import { importSource } from './source-support.mjs';
import { fixture, scalarsOf } from './tables-support.mjs';

const source = await importSource('engine/node', 'engine/formats/registry', 'engine/survey');
const { fileFormats, nodeEnvironment, Surveyor } = source;

/** By role, that the logs have what such a file is for. A settings file needs a log beside it. */
const CHECKS = {
  async log(logs, name) {
    // Embeddings are only listed.
    if (name === 'projector') return assert.equal((await logs.tags()).length, 1);
    const series = Object.values(await scalarsOf(logs)).flatMap(Object.values);
    assert.notDeepEqual(series.flat(), []);
  },
  async settings(logs) {
    const [run] = await logs.runs();
    assert.notDeepEqual(await logs.hparams(run), {});
  },
  attachment: async (logs) => assert.deepEqual(await logs.runs(), []),
};

test('each format has one fixture, and each fixture one format', () => {
  const names = fileFormats().map(({ name }) => name);
  assert.deepEqual(names.sort(), readdirSync(fixture('formats')).sort());
});

for (const format of fileFormats()) {
  test(`the fixture of "${format.name}" opens as that format`, async (t) => {
    const folder = fixture(`formats/${format.name}`);
    const { entries } = await nodeEnvironment().openPath(folder).list();
    const { found } = await new Surveyor().survey(entries);
    const ofItsRole = found.filter((file) => file.format.role === format.role).map((file) => file.format.name);
    assert.deepEqual([...new Set(ofItsRole)], [format.name]);
    const logs = await open(t, folder);
    assert.deepEqual(await logs.problems(), []);
    await CHECKS[format.role](logs, format.name);
  });
}
