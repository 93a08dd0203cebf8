// A change says which series differ, and nothing that stands is sent again.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { corpus, curve, EVENTS, folderOf, open, points, random, restart, write } from './logs-support.mjs';
import { importSource } from './source-support.mjs';

const { connectionOf, Revisions, revisionOf } = await importSource(
  'lib/logs/connection',
  'protocol/revisions',
  'engine/request-revision',
);

/** Gives the next change, and which of the series have another revision after it. */
async function follow(t, logs, series) {
  const stop = new AbortController();
  t.after(() => stop.abort());
  const changes = connectionOf(logs).backend.watch(stop.signal);
  const revisions = new Revisions();
  const all = () => series.map((name) => revisions.of([name.split(' ')[0]], [name.split(' ')[1]]));
  async function next() {
    const before = all();
    const { value: change } = await changes.next();
    revisions.take(JSON.parse(JSON.stringify(change.revisions)));
    const now = all();
    return { parts: Object.keys(change), changed: series.filter((_, i) => now[i] !== before[i]) };
  }
  await next();
  return next;
}

test('one new point changes one series, and a restart all of its run', async (t) => {
  const both = [curve('loss', [1, 2, 3]), curve('rate', [1, 2, 3])];
  const folder = folderOf(t, { a: both, b: both });
  const logs = await open(t, folder);
  const next = await follow(t, logs, ['a loss', 'a rate', 'b loss', 'b rate']);
  const after = (...parts) => {
    appendFileSync(join(folder, 'a', EVENTS), Buffer.concat(parts));
    return logs.refresh().then(next);
  };
  assert.deepEqual(await after(points('loss', [[3, 4]], 2000)), { parts: ['revisions'], changed: ['a loss'] });
  const last = points('rate', [[3, 4]], 2001);
  assert.deepEqual(await after(last.subarray(0, 20)), { parts: ['problems', 'revisions'], changed: [] });
  assert.deepEqual(await after(last.subarray(20)), { parts: ['problems', 'revisions'], changed: ['a rate'] });
  assert.deepEqual((await after(restart(2, 2002))).changed, ['a loss', 'a rate']);
  // This confirms the restart, which then supersedes points of the other tag too.
  assert.deepEqual((await after(points('loss', [[2, 9]], 2003))).changed, ['a loss', 'a rate']);
  assert.deepEqual([...(await logs.scalars('a', 'rate')).superseded], [0, 0, 1, 1]);

  rmSync(join(folder, 'b'), { recursive: true });
  assert.deepEqual((await logs.refresh().then(next)).changed, ['b loss', 'b rate']);
  await logs.append('b', 1, { loss: 1 });
  assert.ok((await next()).changed.includes('b loss'));
});

test('a row that is completed changes its series, though not its length', async (t) => {
  const folder = folderOf(t);
  const path = write(folder, 'log.csv', Buffer.from('step,run,loss\n1,a,1\n2,a,2'));
  const logs = await open(t, folder);
  const [run] = await logs.runs();
  const next = await follow(t, logs, [`${run} loss`]);
  appendFileSync(path, '5\n');
  assert.equal((await logs.refresh().then(next)).changed.length, 1);
  assert.deepEqual([...(await logs.scalars(run, 'loss')).values], [1, 25]);
});

for (const name of ['pytorch-purge', 'edge-resumed', 'damage-payload']) {
  test(`while ${name} is written, no reply differs without its revision`, async (t) => {
    const [source, folder, next] = [corpus(`logs/${name}`), folderOf(t), random(11)];
    const logs = await open(t, folder);
    const { backend } = connectionOf(logs);
    const known = new Map();
    async function check(request) {
      const now = { revision: revisionOf(request, backend.revisions), reply: await backend.queryNow(request) };
      const before = known.get(JSON.stringify(request));
      if (before?.revision === now.revision)
        assert.ok(isDeepStrictEqual(before.reply, now.reply), request.lines[0].tag);
      known.set(JSON.stringify(request), now);
    }
    for (const path of readdirSync(source, { recursive: true })
      .filter((path) => path.includes('tfevents'))
      .sort()) {
      const [bytes, target] = [readFileSync(join(source, path)), write(folder, path)];
      for (let at = 0; at < bytes.length;) {
        appendFileSync(target, bytes.subarray(at, (at += Math.ceil(next() * 80))));
        await logs.refresh();
        for (const run of await logs.runs()) {
          for (const { tag } of await logs.tags(run)) {
            await check({ type: 'curves', lines: [{ run, tag }], options: { superseded: true } });
          }
        }
      }
    }
    assert.ok(known.size > 0);
  });
}
