// Some writers replace their whole table on each save, and may change any row.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { ask, serve } from './cli-support.mjs';
import { folderOf, open, random, range, write } from './logs-support.mjs';
import { manifestOf, serve as host } from './urls-support.mjs';

const ROWS = {
  't.csv': { header: 'step,a,note\n', row: (step, a, note) => `${step},${a},${note}\n` },
  't.jsonl': { header: '', row: (step, a, note) => `${JSON.stringify({ step, a, note })}\n` },
};

/** The values are single digits, so that changing one moves no byte. */
function tableOf(name, values, note = 'x') {
  const { header, row } = ROWS[name];
  return Buffer.from(header + values.map((a, step) => row(step, a, note)).join(''));
}

const valuesOf = async (logs, name) => [...(await logs.scalars(name, 'a')).values];

/** How many times the refresh stored a piece, or began or ended. Reading a large table again takes more. */
async function refreshReports(logs) {
  let reports = 0;
  await logs.refresh({ onProgress: () => (reports += 1) });
  return reports;
}

for (const name of Object.keys(ROWS)) {
  test(`a longer ${name} is noticed, whichever of its values changed`, async (t) => {
    const [folder, values, next] = [folderOf(t), range(20_000, () => 1), random(5)];
    const logs = await open(t, write(folder, name, tableOf(name, values)));
    for (let round = 0; round < 8; round++) {
      // Every other round only appends, so that checksums of several reads are joined.
      if (round % 2 === 1) values[Math.floor(next() * values.length)] = 2 + round;
      values.push(1);
      write(folder, name, tableOf(name, values));
      await logs.refresh();
      assert.deepEqual(await valuesOf(logs, name), values);
    }
  });

  test(`a ${name} that workers shared is read on if it only grew, and again if not`, async (t) => {
    const [folder, values, note] = [folderOf(t), range(20_000, () => 1), 'x'.repeat(1000)];
    const path = write(folder, name, tableOf(name, values, note));
    const logs = await open(t, path);
    const row = ROWS[name].row(values.length, 1, note);
    values.push(1);
    for (const part of [row.slice(0, 30), row.slice(30)]) {
      appendFileSync(path, part);
      assert.equal(await refreshReports(logs), 3);
    }
    values[12_345] = 7;
    values.push(1);
    write(folder, name, tableOf(name, values, note));
    assert.ok((await refreshReports(logs)) > 3);
    assert.deepEqual(await valuesOf(logs, name), values);
  });
}

test("through the command's server, that takes no download of the table", async (t) => {
  const [folder, values, note] = [folderOf(t), range(5000, () => 1), 'x'.repeat(1000)];
  const save = () => write(folder, 't.csv', tableOf('t.csv', values, note));
  save();
  write(folder, 'hparams.yaml', Buffer.from('rate: 1\n'));
  const server = await serve(t, folder, '--port', '0');
  const logs = await open(t, server.url);
  const fetched = t.mock.method(globalThis, 'fetch');
  values.push(2);
  save();
  await logs.refresh();
  const [asked] = fetched.mock.calls.filter(({ arguments: [url] }) => url.includes(',checksum,'));
  assert.equal((await asked.result).status, 200);
  values[2500] = 7;
  values.push(3);
  save();
  await logs.refresh();
  assert.deepEqual(await valuesOf(logs, 't.csv'), values);

  const { parser } = JSON.parse((await ask(server, '/manifest.json')).body);
  for (const request of ['t.csv?parse=P,checksum', 't.csv?parse=P,checksum,-1', 'hparams.yaml?parse=P,checksum,3'])
    assert.equal((await ask(server, `/logs/${request.replace('P', parser)}`)).status, 400);
});

test('a table on a plain host is compared too', async (t) => {
  const [files, values] = [{}, range(20_000, () => 1)];
  const save = () => {
    files['t.csv'] = tableOf('t.csv', values);
    files['manifest.json'] = manifestOf({ 't.csv': files['t.csv'] });
  };
  save();
  const logs = await open(t, (await host(t, files)).url);
  values[10_000] = 7;
  values.push(1);
  save();
  await logs.refresh();
  assert.deepEqual(await valuesOf(logs, 't.csv'), values);
});
