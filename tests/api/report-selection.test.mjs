import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { CANARY, canaryLogs, mentions } from '../canaries.mjs';
import { embeddedIn, tensorpane } from './cli-support.mjs';
import { folderOf, open, write } from './logs-support.mjs';
import { importSource } from './source-support.mjs';

const GOOD = '--run=^good/./\\d$';

async function report(t, dir, ...flags) {
  const path = join(folderOf(t), 'report.html');
  const { stderr } = await tensorpane('report', dir, '-o', path, ...flags);
  const html = readFileSync(path, 'utf8');
  const embedded = embeddedIn(html);
  return { html, stderr, files: embedded.slice(1).map(({ path }) => path), logs: await open(t, embedded) };
}

test('a report of everything has the canaries, so the search can find them', async (t) => {
  const { html, files } = await report(t, canaryLogs(folderOf(t)));
  for (const planted of ['/tag', '-source', '-table', '/first']) assert.ok(mentions(html, CANARY + planted).length > 0);
  assert.equal(files.length, 5);
});

test('a report of some runs has nothing of the others, and the command says what it holds', async (t) => {
  const { html, stderr, files, logs } = await report(t, canaryLogs(folderOf(t)), GOOD);
  assert.deepEqual(mentions(html), []);
  assert.deepEqual([await logs.runs(), files], [['good/a/1', 'good/a/2', 'good/b/1'], ['good/a/1/outputs.npy']]);
  assert.deepEqual(
    (await logs.problems()).map(({ file }) => file),
    ['good/b/1/events.out.tfevents.1'],
  );
  const [included, leftOut] = stderr.slice(stderr.indexOf('in the report')).split('left out:');
  assert.match(included, /3 runs: good\/a\/1, good\/a\/2, good\/b\/1\n/);
  assert.ok(!included.includes(CANARY));
  assert.match(leftOut, /3 runs: good\/a\/zqcanary, twice, zqcanary-table\/log.csv\n/);
  assert.match(
    leftOut,
    /4 array, snapshot, graph or embedding files[^]*--attach REGEX can add labels.npy, zqcanary.npy\n.*wrote .*iB\)/,
  );
});

test("--attach adds files that are no run's own, but never those of a run that is left out", async (t) => {
  const dir = canaryLogs(folderOf(t));
  const { html, files } = await report(t, dir, GOOD, '--attach=labels|outputs');
  assert.deepEqual([mentions(html), files], [[], ['good/a/1/outputs.npy', 'labels.npy']]);
});

test('a report of some tags has no other tag, in its custom charts either, and no arrays', async (t) => {
  const { html, files, logs } = await report(t, canaryLogs(folderOf(t)), GOOD, '--tag=acc');
  assert.deepEqual([mentions(html), files], [[], []]);
  assert.ok(!gunzipSync(embeddedIn(html)[0].bytes).includes('loss'));
  assert.deepEqual((await logs.customScalars('good/a/1'))[0].charts[0].multiline, ['train/acc$']);
});

test("a table's problems may be about its other runs, so its run is only marked as damaged", async (t) => {
  const dir = folderOf(t);
  const rows = ['good', CANARY].flatMap((run) =>
    [0, 1].map((step) => JSON.stringify({ run, tag: 'loss', step, value: 1 })),
  );
  write(dir, `${CANARY}.jsonl`, Buffer.from(`${rows.toSpliced(3, 0, '{"run": broken').join('\n')}\n`));
  const { html, logs } = await report(t, join(dir, `${CANARY}.jsonl`), '--run=good');
  assert.deepEqual(mentions(html), []);
  assert.deepEqual(
    (await logs.problems()).map(({ kind, file }) => [kind, file]),
    [['damage', 'good']],
  );
});

test('a choice that matches nothing is an error', async (t) => {
  const dir = canaryLogs(folderOf(t));
  const path = join(folderOf(t), 'out');
  const choices = [['--run=absent'], [GOOD, '--tag=first'], [GOOD, '--attach=table']];
  for (const [command, flags] of [
    ...choices.map((flags) => ['report', flags]),
    ['export', choices[0]],
    ['export', choices[1]],
  ]) {
    const { code, stderr } = await tensorpane(command, dir, '-o', path, ...flags);
    assert.deepEqual([code, existsSync(path)], [1, false]);
    assert.match(stderr, /no .* matches/);
  }
});

test('an export of some runs has nothing of the others', async (t) => {
  const { stdout } = await tensorpane('export', canaryLogs(folderOf(t)), GOOD);
  assert.match(stdout, /good\/a\/2,loss,9,/);
  assert.ok(!stdout.includes(CANARY));
});

test('a pattern is kept if it spells only parts of the names, and is otherwise rewritten to the same effect', async () => {
  const { mentionsOnly, sameGrouping } = await importSource('core/node', 'viewer/model/patterns');
  const names = ['lr0.1/seed2', 'lr0.2/seed1'];
  for (const safe of ['^(lr[\\d.]+)/', 'LR0\\.1|seed\\d{1,2}$', '(?-i)([^/]+)/.*', 'lr0.1'])
    assert.ok(mentionsOnly(safe, names), safe);
  for (const unsafe of ['lr0.1/seed1', 'lr0\\.1|other', '[other]', '(?P<other>lr)', '\\x6fther', 'lr0\\.(1|3)'])
    assert.ok(!mentionsOnly(unsafe, names), unsafe);
  assert.equal(sameGrouping('(lr0.1|lr0.2|other)', names), '(lr0\\.1|lr0\\.2)');
  assert.equal(sameGrouping('(0.1|other)/.*(\\d)', names), '(?-i)^lr(0\\.1)/seed(2)$');
  assert.deepEqual([sameGrouping('other', names), sameGrouping('(other', names)], [undefined, undefined]);
});
