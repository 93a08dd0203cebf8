// Following files that grow, change and go, and reading large ones in parts.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as support from './logs-support.mjs';

const { contents, corpus, curve, event, EVENTS, folderOf, header, open, points, random, range, restart } = support;
const { value, write } = support;

const losses = async (logs, run = 'run') => [...(await logs.scalars(run, 'loss')).values];

test('a refresh reads only the bytes that were appended', async (t) => {
  const folder = folderOf(t, { run: curve('loss', range(100)), idle: curve('loss', [1]) });
  const [logs, path] = [await open(t, folder), join(folder, 'run', EVENTS)];
  // Damage among the old bytes would be found if they were read again.
  const [old, more] = [readFileSync(path), points('loss', [[100, 100]], 2000)];
  writeFileSync(path, Buffer.concat([old.fill(0, 1000, 2000), more]));
  let last;
  await logs.refresh({ onProgress: (progress) => (last = progress) });
  assert.deepEqual(last, { loadedBytes: more.length, totalBytes: more.length, loadedFiles: 1, totalFiles: 1 });
  assert.deepEqual(await losses(logs), range(101));
  assert.deepEqual(await logs.problems(), []);
});

test('an unfinished record is noted, and read once it is whole', async (t) => {
  const last = points('loss', [[1, 5]]);
  const folder = folderOf(t, { run: [curve('loss', [4]), last.subarray(0, 20)] });
  const [logs, path] = [await open(t, folder), join(folder, 'run', EVENTS)];
  const [{ kind, offset }] = await logs.problems();
  assert.deepEqual([kind, offset], ['unfinished', statSync(path).size - 20]);
  appendFileSync(path, last.subarray(20));
  await logs.refresh();
  assert.deepEqual([await losses(logs), await logs.problems()], [[4, 5], []]);
});

test('a replaced file is noticed, whether it is longer, shorter or as long', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1, 2, 3]) });
  const logs = await open(t, folder);
  for (const [i, numbers] of [[4, 5, 6, 7], [8, 9], [10, 11], []].entries()) {
    utimesSync(write(folder, `run/${EVENTS}`, header(), curve('loss', numbers)), i, i);
    await logs.refresh();
    if (numbers.length > 0) assert.deepEqual(await losses(logs), numbers);
    else assert.deepEqual(await logs.tags(), []);
  }
});

test('new runs appear, and deleted files and runs go', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1, 2]), old: curve('gone', [1]) });
  const second = write(folder, `run/${EVENTS}b`, header(), curve('loss', [3], 2000));
  const logs = await open(t, folder);
  rmSync(second);
  rmSync(join(folder, 'old'), { recursive: true });
  write(folder, `new/${EVENTS}`, header(), curve('loss', [7]));
  await logs.refresh();
  assert.deepEqual(await logs.runs(), ['new', 'run']);
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('a folder that disappears keeps its data, with a problem until it is back', async (t) => {
  const folder = folderOf(t, { run: curve('loss', [1]) });
  const logs = await open(t, folder);
  rmSync(folder, { recursive: true });
  await logs.refresh();
  assert.deepEqual(await losses(logs), [1]);
  assert.match((await logs.problems())[0].message, /no such file or directory; showing what was loaded/);
  write(folder, `run/${EVENTS}`, header(), curve('loss', [2, 3]));
  await logs.refresh();
  assert.deepEqual([await losses(logs), await logs.problems()], [[2, 3], []]);
});

test('an image from a file that has since been replaced is refused', async (t) => {
  const withImage = (text) => event(0, 1, value.image('picture', text));
  const folder = folderOf(t, { run: withImage('first') });
  const logs = await open(t, folder);
  assert.equal(Buffer.from(await logs.image('run', 'picture', 0, 0)).toString(), 'first');
  await assert.rejects(logs.image('run', 'picture', 0, 1), { name: 'KeyError', code: 'UNKNOWN_SAMPLE' });
  write(folder, `run/${EVENTS}`, header(), withImage('other'));
  await assert.rejects(logs.image('run', 'picture', 0, 0), { code: 'FILE_CHANGED', message: /^run\/events/ });
});

for (const name of ['tf1-summary', 'tf2-summary', 'pytorch-purge', 'edge-resumed', 'damage-length', 'damage-payload']) {
  test(`${name}, followed while it is written, equals a fresh load`, async (t) => {
    const [source, folder, next] = [corpus(`logs/${name}`), folderOf(t), random(7)];
    const paths = readdirSync(source, { recursive: true }).filter((path) => path.includes('tfevents'));
    const logs = await open(t, folder);
    for (const path of paths.sort()) {
      const [bytes, target] = [readFileSync(join(source, path)), write(folder, path)];
      for (let at = 0; at < bytes.length;) {
        appendFileSync(target, bytes.subarray(at, (at += Math.ceil(next() ** 3 * 0.1 * bytes.length))));
        await logs.refresh();
      }
    }
    assert.deepEqual(await contents(logs), await contents(await open(t, source)));
  });
}

test('values without metadata are followed as a fresh load reads them', async (t) => {
  const bare = (step) => event(step, step, value.double('loss', step, ''), value.double('lost', step, ''));
  const folder = folderOf(t, { run: [event(0, 0, value.double('loss', 0)), bare(1)] });
  const logs = await open(t, folder);
  for (const step of [2, 3]) {
    appendFileSync(join(folder, 'run', EVENTS), bare(step));
    await logs.refresh();
  }
  assert.deepEqual(await losses(logs), [0, 1, 2, 3]);
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
});

test('a large file that workers share equals the same file read in one piece', async (t) => {
  const MIB = 1 << 20;
  const parts = [header(), event(0, 0, value.double('loss', 0), value.histogram('weights', [[0, 1, 1]]))];
  let [size, step] = [parts[0].length + parts[1].length, 0];
  const add = (bytes) => (size += parts[parts.push(bytes) - 1].length);
  const some = (count = 300) => {
    for (let i = 0; i < count; i++) {
      add(event(++step, step, value.double('loss', step, ''), value.histogram('weights', [[0, step, 1]], '')));
    }
  };
  /** An image that ends at exactly this offset. */
  const padTo = (end, fill = 1) => {
    const image = (length) => event(step, step, value.image('picture', Buffer.alloc(length, fill)));
    const guess = end - size - 100;
    add(image(guess + end - size - image(guess).length));
  };
  // Parts begin at multiples of 8 MiB. Here they meet the middle of a scalar, the start of one, an image that holds
  // valid records, zeros that cover a whole part, and the unfinished end.
  for (const end of [8 * MIB - 1000, 16 * MIB]) {
    padTo(end);
    some();
  }
  padTo(25 * MIB, curve('decoy', [1, 2, 3]));
  some();
  add(curve('rare', [0, 1, 2]));
  add(restart(step - 9, step));
  const damageAt = size;
  add(Buffer.alloc(16 * MIB));
  some();
  // Only the marker, which is two parts earlier, makes one point a restart.
  add(event(1, step, value.double('rare', 1)));
  padTo(48 * MIB - 30);
  const unfinishedAt = size;
  add(event(step, step, value.image('picture', Buffer.alloc(99))).subarray(0, 60));

  const [shared, whole] = [folderOf(t), folderOf(t)];
  write(shared, `run/${EVENTS}`, ...parts);
  // A compressed file can only be read from its start.
  write(whole, `run/${EVENTS}.gz`, gzipSync(Buffer.concat(parts), { level: 1 }));
  const logs = await open(t, shared);
  const { all, problems } = await contents(logs);
  assert.deepEqual(all, (await contents(await open(t, whole))).all);
  assert.deepEqual(await losses(logs), range(step + 1));
  assert.equal((await logs.scalars('run', 'rare')).superseded.join(''), '0110');
  assert.deepEqual(
    problems.map(({ kind, offset }) => [kind, offset]),
    [
      ['damage', damageAt],
      ['unfinished', unfinishedAt],
    ],
  );
});
