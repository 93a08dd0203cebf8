// Every member of a zip archive is verified: whatever it holds, however it is packed, and however large it is.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { configOf, embeddedIn, tensorpane } from './cli-support.mjs';
import { curve, EVENTS, folderOf, header, open, range, write } from './logs-support.mjs';
import { fixture, load, problemsOf, scalarsOf } from './tables-support.mjs';

const STORED = 'it does not match its checksum in the zip archive, so it is damaged';
const DEFLATED = 'the compressed data is damaged or cut short';
const ARRAYS = ['run/layers.npz', 'run/weights.npy'];

/** A copy with one bit flipped: in a member's data, `fromEnd` bytes before its end, or else in its checksum. */
function flipped(archive, name, fromEnd) {
  const bytes = Buffer.from(archive);
  const local = bytes.indexOf(name) - 30;
  const central = bytes.lastIndexOf(name) - 46;
  const end = local + 30 + name.length + bytes.readUInt16LE(local + 28) + bytes.readUInt32LE(central + 20);
  bytes[fromEnd ? end - fromEnd : central + 16] ^= 1;
  return bytes;
}

/** Everything that the fixtures hold. An array gives its bytes, or the reason why it cannot be read. */
async function contentsOf(t, bytes) {
  const logs = await open(t, { path: 'logs.zip', bytes });
  const { backend } = logs[Symbol.for('tensorpane.connection.1')]();
  const ask = (request) => backend.query(request, new AbortController().signal);
  const arrays = {};
  for (const { path } of await ask({ type: 'attachments' })) {
    arrays[path] = await ask({ type: 'attachment', path }).catch((error) => error.message);
  }
  const runs = await scalarsOf(logs);
  const hparams = 'run' in runs ? await logs.hparams('run') : undefined;
  return { runs, hparams, arrays, problems: await problemsOf(logs) };
}

const without = (object, key) => Object.fromEntries(Object.entries(object).filter(([name]) => name !== key));

for (const [tool, cause] of Object.entries({ zipfile: STORED, 'info-zip': STORED, shutil: DEFLATED })) {
  test(`a flipped bit in an archive from ${tool} costs only its member`, async (t) => {
    const archive = readFileSync(fixture(`archives/kinds-${tool}.zip`));
    const intact = await contentsOf(t, archive);
    assert.deepEqual(intact.problems, []);
    assert.deepEqual(intact.runs['run/metrics.csv'], { a: range(100, (i) => [i, i / 4]) });
    assert.equal(intact.hparams.layer_19, 19);
    assert.deepEqual(Object.keys(intact.arrays), ARRAYS);

    const losses = {
      'run/metrics.csv': { runs: without(intact.runs, 'run/metrics.csv') },
      'run/hparams.yaml': { hparams: {} },
      'run/layers.npz': { arrays: without(intact.arrays, 'run/layers.npz') },
    };
    for (const [name, loss] of Object.entries(losses)) {
      const problems = [`error ${name}: ${cause}`];
      assert.deepEqual(await contentsOf(t, flipped(archive, name, 10)), { ...intact, ...loss, problems });
    }

    // An .npy file is not opened until a panel asks for it.
    const arrays = { ...intact.arrays, 'run/weights.npy': `run/weights.npy: ${cause}` };
    assert.deepEqual(await contentsOf(t, flipped(archive, 'run/weights.npy', 10)), { ...intact, arrays });

    // Events have checksums of their own, so the intact ones are kept.
    const problems = [`error run/${EVENTS}: ${cause}`];
    assert.deepEqual(await contentsOf(t, flipped(archive, `run/${EVENTS}`)), { ...intact, problems });
  });
}

const COUNT = 420_000;
const padding = 'x'.repeat(40);
/** Each is over two segments of 8 MiB. Workers share the first two; a JSON document is left to one of them. */
const LARGE = {
  [`run/${EVENTS}`]: () => Buffer.concat([header(), curve('a', range(COUNT))]),
  't.csv': () => Buffer.from(`step,a,note\n${range(COUNT, (i) => `${i},${i},${padding}\n`).join('')}`),
  't.json': () => Buffer.from(JSON.stringify(range(COUNT, (i) => ({ step: i, a: i, note: padding })))),
};

for (const [name, make] of Object.entries(LARGE)) {
  test(`a large member is verified at its end: ${name}`, async (t) => {
    const file = make();
    assert.ok(file.length > 16 << 20);
    const folder = folderOf(t);
    const outcomeOf = async (source) => {
      const logs = await open(t, source);
      const { steps } = await logs.scalars((await logs.runs())[0], 'a');
      return { count: steps.length, problems: await problemsOf(logs) };
    };
    const damaged = (cause) => ({ count: COUNT, problems: [`error ${name}: ${cause}`] });

    const stored = zipSync({ [name]: file }, { level: 0 });
    write(folder, 'logs.zip', stored);
    assert.deepEqual(await outcomeOf(join(folder, 'logs.zip')), { count: COUNT, problems: [] });
    assert.deepEqual(await outcomeOf({ path: 'logs.zip', bytes: stored }), { count: COUNT, problems: [] });
    assert.deepEqual(await outcomeOf({ path: 'logs.zip', bytes: flipped(stored, name) }), damaged(STORED));

    const deflated = flipped(zipSync({ [name]: file }, { level: 1 }), name);
    assert.deepEqual(await outcomeOf({ path: 'logs.zip', bytes: deflated }), damaged(DEFLATED));
  });
}

test('a directory that is longer than the tail is read too', async () => {
  const images = Object.fromEntries(range(3000, (i) => [`images/${i}.png`, Uint8Array.of(1)]));
  const bytes = zipSync({ 't.csv': Buffer.from('step,a\n1,5\n'), ...images }, { level: 0 });
  assert.deepEqual((await load({ path: 'logs.zip', bytes })).runs, { 't.csv': { a: [[1, 5]] } });
});

test('a report leaves out a damaged array, says why, and keeps the rest', async (t) => {
  const folder = folderOf(t);
  const archive = write(
    folder,
    'logs.zip',
    flipped(readFileSync(fixture('archives/kinds-zipfile.zip')), ARRAYS[1], 10),
  );
  const path = join(folder, 'report.html');
  const { code, stderr } = await tensorpane('report', archive, '-o', path);
  assert.equal(code, 1);
  assert.ok(stderr.endsWith(`incomplete, since 1 file could not be read whole: ${ARRAYS[1]}\n`), stderr);
  const html = readFileSync(path, 'utf8');
  assert.deepEqual(
    embeddedIn(html).map((file) => file.path),
    ['report.tensorpane', ARRAYS[0]],
  );
  assert.ok(configOf(html).notice.includes(`could not be read (${ARRAYS[1]}: ${STORED})`));
});
