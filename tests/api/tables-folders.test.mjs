// Tables in folders: what counts as a log, growing files, and large files that workers share.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { contents, corpus, folderOf, open, range, write } from './logs-support.mjs';
import { parquetOf } from './parquet-support.mjs';
import { load, problemsOf } from './tables-support.mjs';

function folderWith(t, files) {
  const folder = folderOf(t);
  for (const [path, content] of Object.entries(files)) write(folder, path, Buffer.from(content));
  return folder;
}

const STATE = readFileSync(corpus('logs/hf-trainer-state/trainer_state.json'));

test('logs are known by their content, whatever their names', async (t) => {
  const files = {
    'a.json': 'step,loss\n1,5\n',
    'b.csv': '{"step": 1, "loss": 5}\n{"step": 2}\n',
    'c.txt': 'step\tloss\n1\t5\n',
    d: gzipSync('[{"step": 1, "loss": 5}]'),
  };
  const runs = Object.fromEntries(Object.keys(files).map((name) => [name, { loss: [[1, 5]] }]));
  assert.deepEqual(await load(folderWith(t, files)), { runs, problems: [] });
});

test('data sets, configs and checkpoints are listed as skipped', async (t) => {
  const skipped = {
    'arguments.json': ['{\n"epoch": 3, "sizes": [64, 32], "rate": 0.1, "seed": 1\n}', /not a series/],
    'checkpoint-500/trainer_state.json': [STATE, /a copy saved with a checkpoint/],
    'data/boxes.json': ['[[1, 2, 3], [4, 5, 6]]', /not a series/],
    'data/iris.csv': ['length,width,label\n5.1,3.5,setosa\n', /no step column/],
    'data/matrix.csv': ['1,2\n3,4\n', /no header/],
    'data/prompts.jsonl': ['{"text": "a", "label": 1}\n{"text": "b", "label": 0}\n', /no step column/],
    'data/table.parquet': [parquetOf({ label: [1, 0] }), /no step column/],
    'model.bin': [new Uint8Array(1000), /neither an event file nor text/],
    'model.safetensors': ['step,loss\n1,5\n', /by its name/],
    'settings.csv': ['key,value\nrate,0.1\nseed,1\n', /no step column/],
    'train.log': ['Loading data, 3 shards\nTraining ended, with no error\n', /no table of numbers/],
  };
  const files = Object.fromEntries(Object.entries(skipped).map(([path, [content]]) => [path, content]));
  const logs = await open(t, folderWith(t, { ...files, 'trainer_state.json': STATE }));
  assert.deepEqual(await logs.runs(), ['trainer_state.json']);
  const problems = await logs.problems();
  assert.deepEqual(problems.map(({ file }) => file).sort(), Object.keys(skipped));
  for (const { kind, file, message } of problems) {
    assert.equal(kind, 'skipped');
    assert.match(message, skipped[file][1], file);
  }
});

test("a checkpoint's copy counts when there is no other log", async (t) => {
  const logs = await open(t, folderWith(t, { 'checkpoint-500/trainer_state.json': STATE }));
  assert.deepEqual(await logs.runs(), ['checkpoint-500/trainer_state.json']);
});

test('a long list of skipped files is shortened', async () => {
  const { problems } = await load(range(1500, (i) => ({ path: `data/${1e4 + i}.png`, bytes: Uint8Array.of(0) })));
  assert.equal(problems.length, 1001);
  assert.match(problems[1000], /this and 499 more/);
});

/** Each: a start that is long enough for a read to go on from, and an end that is appended a few bytes at a time. */
const GROWING = {
  'short.csv': ['', 'step;loss\n1.000;7\n2.000;0,5\n'],
  'wide.csv': [
    `step,loss,note\r\n${range(120, (i) => `${i},0.5,\r\n`).join('')}`,
    '120,0.125,"a\r\nb"\r\n121,oops,\r\n122\r\nacc,step,loss\r\n0.75,60,12.5\r\n',
  ],
  'long.csv': [`run,tag,step,value\n${range(120, (i) => `a,loss,${i},1\n`).join('')}`, 'b,acc,1,0.25\nc,acc,1,0.5\n'],
  'lines.jsonl': [
    range(120, (i) => `{"step": ${i}, "a": 1}\n`).join(''),
    '{"step": 120, "b": {"c": 25}}\nbad\n{"step": 7, "a": 2}',
  ],
  'numbered.csv': [`loss\n${'0.5\n'.repeat(120)}`, '0.25\n0.125\n'],
  'array.json': ['[{"step": 1, "a": 1},', ' {"step": 2, "a": 25}]'],
};

for (const [name, [start, end]] of Object.entries(GROWING)) {
  test(`refreshing a growing ${name} equals loading it afresh`, async (t) => {
    const path = write(folderOf(t), name, Buffer.from(start));
    const [logs, fresh] = [await open(t, path), await open(t, [])];
    for (const piece of end.match(/[^]{1,3}/g)) {
      appendFileSync(path, piece);
      await logs.refresh();
      // An empty file in between makes the other logs start over.
      await fresh.add({ path: name, bytes: new Uint8Array() });
      await fresh.add({ path: name, bytes: readFileSync(path) });
      assert.deepEqual(await contents(logs), await contents(fresh), `after ${JSON.stringify(piece)}`);
    }
    assert.notDeepEqual(await logs.tags(), []);
  });
}

test('a refresh reads only the new rows, and all of a table that was rewritten', async (t) => {
  const rows = range(5000, (i) => `${i},0.5\n`).join('');
  const path = write(folderOf(t), 't.csv', Buffer.from(`step,a\n${rows}`));
  const logs = await open(t, path);
  let total;
  appendFileSync(path, '5000,1\n');
  await logs.refresh({ onProgress: ({ totalBytes }) => (total = totalBytes) });
  assert.equal(total, '5000,1\n'.length);
  // Lightning rewrites its file when a metric is added.
  writeFileSync(path, `step,b,a\n${rows.replaceAll(',', ',,')}5000,2,1\n`);
  await logs.refresh();
  assert.equal((await logs.scalars('t.csv', 'a')).steps.length, 5001);
  assert.deepEqual([...(await logs.scalars('t.csv', 'b')).values], [2]);
});

const ROWS = 90_000;
const PAD = 'x'.repeat(280);
const HEADERS = { 0: 'step,a,note\n', 20_000: 'a,step,note\n' };
/** Each about 27 MB, with `a` equal to half the step, and the problems that are expected. */
const LARGE = {
  'plain rows': [(i) => (i ? '' : 'step,a,note\r\n') + `${i},${i / 2},${PAD}\r\n`],
  'JSON Lines': [(i) => `{"step": ${i}, "a": ${i / 2}, "note": "${PAD}"}\n`],
  'a JSON array': [
    (i) => `${i ? ',' : '['}\n{"step": ${i}, "a": ${i / 2}, "note": "${PAD}"}${i === ROWS - 1 ? ']' : ''}`,
  ],
  'numbered rows': [(i) => (i ? '' : 'a,note\n') + `${i / 2},${PAD}\n`],
  'rows inside quotes': [(i) => (i ? '' : 'step,a,note\n') + `${i},${i / 2},"${'\n-1,-1,x'.repeat(35)}"\n`],
  'a header that changes': [
    (i) => (HEADERS[i] ?? '') + (i < 20_000 ? `${i},${i / 2},${PAD}\n` : `${i / 2},${i},${PAD}\n`),
  ],
  'late damage': [
    (i) => (i ? '' : 'step,a,note\n') + `${i},${i / 2},${PAD}\n` + (i === 80_000 ? '1,2,3,4\n' : ''),
    'damage t: line 80003: skipped a row of 4 cells under a header of 3',
  ],
};

for (const [name, [row, ...problems]] of Object.entries(LARGE)) {
  test(`a large file of ${name} is read whole and in order`, async (t) => {
    const logs = await open(t, write(folderOf(t), 't', Buffer.from(range(ROWS, row).join(''))));
    const { steps, values } = await logs.scalars('t', 'a');
    assert.equal(steps.length, ROWS);
    assert.ok(steps.every((step, i) => step === i && values[i] === i / 2));
    assert.deepEqual(await problemsOf(logs), problems);
  });
}
