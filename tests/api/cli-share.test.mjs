import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { configOf, embeddedIn, expectedOf, expectedRows, fixture, logsOf, rowsIn, tensorpane } from './cli-support.mjs';
import { contents, curve, event, EVENTS, folderOf, open, random, range, value, write } from './logs-support.mjs';

async function report(t, source, ...flags) {
  const path = join(folderOf(t), 'report.html');
  const { code, stderr } = await tensorpane('report', source, '-o', path, ...flags);
  assert.equal(code, 0, stderr);
  const html = readFileSync(path, 'utf8');
  return { html, stderr, config: configOf(html), logs: await open(t, embeddedIn(html)) };
}

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

for (const name of ['tf2-summary', 'pytorch', 'pytorch-purge', 'lightning-csv', 'edge-tags', 'damage-payload']) {
  test(`a report of ${name} holds what the directory does`, async (t) => {
    const { logs, config } = await report(t, logsOf(name));
    assert.deepEqual(await rowsIn(logs), expectedRows(name));
    assert.deepEqual(await contents(logs), await contents(await open(t, logsOf(name))));
    assert.deepEqual(config, { version: 1, title: name });
  });
}

test("a report's scalars take at most a quarter of the event files' size, even as noise", async (t) => {
  const next = random(1);
  let time = 1.7e9;
  // PyTorch's layout is the smallest, and it stamps each value with a time of its own.
  const records = range(20_000, (step) =>
    ['loss', 'train/accuracy', 'lr'].map((tag) => event(step, (time += next() / 10), value.simple(tag, next()))),
  );
  for (const source of [logsOf('tff-fedavg'), folderOf(t, { run: records.flat() })]) {
    const { html } = await report(t, source);
    const page = readFileSync(new URL('../../dist/tensorpane.html', import.meta.url), 'utf8');
    const added = Buffer.byteLength(html) - Buffer.byteLength(page.replace(/(id="tensorpane-sqlite">)[^<]*/, '$1'));
    const original = filesUnder(source).reduce((sum, path) => sum + statSync(path).size, 0);
    assert.ok(added > 0 && added <= original / 4, `${added} of ${original} bytes`);
  }
});

test('media is capped from the latest step back, and the report says so', async (t) => {
  const picture = (step) => Buffer.alloc(400 << 10, step);
  const source = folderOf(t, { run: range(5, (step) => event(step, step, value.image('sample', picture(step)))) });
  const capped = await report(t, source, '--media_limit=1');
  assert.match(capped.config.notice, /leaves out 3 steps of images or audio: its media is limited to 1 MiB/);
  assert.ok(capped.stderr.includes(capped.config.notice));
  assert.deepEqual([...(await capped.logs.images('run', 'sample')).steps], [3, 4]);
  assert.ok(picture(4).equals(await capped.logs.image('run', 'sample', 1, 0)));
  assert.match((await report(t, source, '--media_limit=0')).config.notice, /5 steps .* without media/);
});

test('a report has only the chosen runs and tags, and its title stays text', async (t) => {
  const title = '</script><!--';
  const { logs, config } = await report(t, logsOf('keras'), '--run=train', '--tag=loss', '--window_title', title);
  const expected = expectedRows('keras').filter(({ run, tag }) => run === 'train' && tag.includes('loss'));
  assert.deepEqual([await logs.runs(), await rowsIn(logs), config.title], [['train'], expected, title]);
});

test('the data of a version 1 report opens whole', async (t) => {
  const logs = await open(t, embeddedIn(readFileSync(fixture('reports/version-1.html'), 'utf8')));
  const cases = ['edge-resumed', 'pytorch', 'tf2-summary'];
  const rows = cases.flatMap((name) => expectedRows(name).map((row) => ({ ...row, run: `${name}/${row.run}` })));
  assert.deepEqual(await rowsIn(logs), rows);
  assert.equal((await logs.scalars('edge-resumed/run', 'loss')).superseded.filter(Boolean).length, 8);
  for (const [run, expected] of cases.flatMap((name) =>
    Object.entries(expectedOf(name)).map(([run, kinds]) => [`${name}/${run}`, kinds]),
  )) {
    const each = (kind) => Object.entries(expected[kind] ?? {});
    assert.deepEqual(await logs.hparams(run), expected.hparams ?? {});
    assert.deepEqual(await logs.customScalars(run), expected.customScalars ?? []);
    for (const [tag, { values }] of each('text')) assert.deepEqual((await logs.text(run, tag)).values, values);
    for (const [tag, { values }] of each('histograms')) {
      const found = (await logs.histograms(run, tag)).values;
      values.forEach(({ buckets, numBuckets }, i) => {
        assert.equal(found[i].length, 3 * numBuckets);
        if (buckets) assert.deepEqual([...found[i]], buckets.flat());
      });
    }
    for (const [tag, { values }] of each('prCurves'))
      assert.deepEqual([...(await logs.prCurves(run, tag)).values[0].recall], values[0].recall);
    for (const [kind, read] of Object.entries({ images: 'image', audio: 'audioClip' }))
      for (const [tag, { values }] of each(kind))
        for (const [index, step] of values.entries())
          for (const [sample, hash] of step.sha256.entries())
            assert.equal(sha256(await logs[read](run, tag, index, sample)), hash);
  }
  assert.deepEqual(await logs.problems(), []);
});

test('data of a later version asks for an update', async (t) => {
  const [{ path, bytes }] = embeddedIn(readFileSync(fixture('reports/version-1.html'), 'utf8'));
  const later = gunzipSync(bytes);
  later[later.indexOf('\n') + 1] = 2;
  const [problem] = await (await open(t, { path, bytes: later })).problems();
  assert.match(problem.message, /version 2; update tensorpane/);
});

test('a site of copies holds the logs and nothing else, and is replaced in place', async (t) => {
  const source = folderOf(t, { a: curve('loss', [1]), b: curve('loss', [2]) });
  write(source, 'private-notes.txt', Buffer.from('hello'));
  // Inside the logs, so that the second run must not take the first one's copies for logs.
  const folder = join(source, 'public');
  const published = async () => {
    assert.equal((await tensorpane('site', source, '-o', folder, '--copy-logs')).code, 0);
    const text = readFileSync(join(folder, 'manifest.json'), 'utf8');
    const { files } = JSON.parse(text);
    assert.ok(!text.includes('private-notes') && !text.includes(source));
    for (const { path, url } of files)
      assert.deepEqual(readFileSync(join(folder, url)), readFileSync(join(source, path)));
    assert.equal(filesUnder(folder).length, files.length + 2);
    return files.map(({ path }) => path);
  };
  assert.deepEqual(await published(), [`a/${EVENTS}`, `b/${EVENTS}`]);
  rmSync(join(source, 'b'), { recursive: true });
  assert.deepEqual(await published(), [`a/${EVENTS}`]);
});

test("a site does not replace someone else's, and none is written of no logs", async (t) => {
  const folder = folderOf(t);
  const page = write(folder, 'index.html', Buffer.from('mine'));
  const refused = await tensorpane('site', logsOf('keras'), '-o', folder);
  assert.deepEqual([refused.code, readFileSync(page, 'utf8')], [1, 'mine']);
  assert.match(refused.stderr, /holds another site/);
  for (const command of ['site', 'report', 'export']) {
    const { code, stderr } = await tensorpane(command, folderOf(t), '-o', join(folder, 'out'));
    assert.deepEqual(
      [code, stderr, existsSync(join(folder, 'out'))],
      [1, 'tensorpane: no logs were found there\n', false],
    );
  }
});
