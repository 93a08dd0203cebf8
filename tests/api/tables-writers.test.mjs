// Tables in the shapes of particular writers, and files that only look like them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { testCases } from './cases-support.mjs';
import { open, range } from './logs-support.mjs';
import { csv, fixture, jsonLines, load, problemsOf, stepsOf, tableReader } from './tables-support.mjs';

testCases('tables');

const read = tableReader(after);
const file = (text, path = 't') => ({ path, bytes: Buffer.from(text) });
const inFolder = (files) =>
  load(Object.entries({ ...files, '.DS_Store': '' }).map(([path, text]) => file(text, `x/${path}`)));

test("mmcv's first line gives only harmless settings, also after a resume", async (t) => {
  const settings = { env_info: 'CUDA_HOME: /home/me', config: "key = 'secret'", seed: 7, exp_name: 'a.py' };
  const rows = [10, 20].map((iter) => ({ mode: 'train', epoch: 1, iter, loss: 1 }));
  for (const first of [settings, { ...settings, epoch: 1, iter: 5, hook_msgs: { best_score: 0.5 } }]) {
    const logs = await open(t, file(jsonLines([first, ...rows])));
    assert.deepEqual(await logs.hparams('t'), { exp_name: 'a.py', seed: 7 });
    assert.deepEqual((await logs.tags()).map(({ tag }) => tag).sort(), ['epoch', 'loss']);
    assert.deepEqual([...(await logs.scalars('t', 'epoch')).steps], [10, 20]);
    assert.deepEqual(await problemsOf(logs), []);
  }
});

test("a monitor file's x is the running sum of its lengths", async () => {
  const comment = '#{"t_start": 1700000000.0, "env_id": "Toy-v0", "a": 1, "b": 2}\n';
  const { runs, problems } = await inFolder({
    'a.csv': `${comment}r,l,t,is_success\r\n5,10,0.5,True\r\n8,20,1.5,False\r\n`,
    'empty.csv': `${comment}r,l,t\n`,
    'margins.csv': 'r,l,t\n5,10,1\n8,20,1\n',
  });
  assert.deepEqual(Object.keys(runs), ['x/a.csv']);
  assert.deepEqual(stepsOf(runs['x/a.csv']), { r: [10, 30], l: [10, 30], t: [10, 30] });
  assert.match(problems.join(), /empty.csv: the table has no rows yet/);
  assert.match(problems.join(), /margins.csv: it has no step column/);
});

test("Sacred's metrics have their own steps and wall times, however long they are", async (t) => {
  const times = ['2024-02-29T23:59:59.500000', '2025-01-01T00:00:00'];
  const loss = { steps: range(300_000), timestamps: [], values: range(300_000, (i) => i / 2) };
  const text = JSON.stringify({ loss, 'val.acc/top1': { steps: [15, 30], timestamps: times, values: [0.5, 0.75] } });
  const logs = await open(t, [file(text, '1/metrics.json'), file('', '1/.DS_Store')]);
  const { steps, values, wallTimes } = await logs.scalars('1/metrics.json', 'val.acc/top1');
  assert.deepEqual([...steps, ...values], [15, 30, 0.5, 0.75]);
  assert.deepEqual(
    [...wallTimes],
    times.map((time) => Date.parse(`${time}Z`) / 1000),
  );
  assert.equal((await logs.scalars('1/metrics.json', 'loss')).values.at(-1), 299_999 / 2);
  assert.deepEqual([(await logs.tags()).length, await problemsOf(logs)], [2, []]);
});

test('groups of columns, and lists of rows, each have their own steps', async () => {
  const expected = { 'train/loss': [1, 2, 3], 'eval/loss': [3] };
  const columns = { train: { steps: [1, 2, 3], loss: [5, 4, 3] }, eval: { steps: [3], loss: [6] } };
  assert.deepEqual(stepsOf((await read(JSON.stringify(columns))).tags), expected);
  const rows = { train: [1, 2, 3].map((steps) => ({ steps, loss: 1 })), eval: [{ steps: 3, loss: 6 }] };
  assert.deepEqual(stepsOf((await read(JSON.stringify(rows))).tags), expected);
});

test("CatBoost's JSON has the numbers of its TSV files, by set and metric", async () => {
  const { runs, problems } = await load(fixture('table-writers/catboost'));
  const json = runs['catboost_training.json'];
  assert.equal(json['learn/Logloss'].length, 3);
  for (const metric of ['Logloss', 'AUC', 'Accuracy']) {
    assert.deepEqual(json[`learn/${metric}`], runs['learn_error.tsv'][metric]);
    assert.deepEqual(json[`test/${metric}`], runs['test_error.tsv'][`${metric}:0`]);
    assert.deepEqual(json[`test1/${metric}`], runs['test_error.tsv'][metric]);
  }
  assert.deepEqual(problems, []);
});

const line = (name, value, least = value, most = value) => [
  [name, value],
  [`${name}__MIN`, least],
  [`${name}__MAX`, most],
];
const chart = (...cells) => [0, 1].map((part) => `${cells.map((cell) => `"${cell[part]}"`).join()}\n`).join('');

test("a chart from W&B has a run for each line, over the chart's x", async () => {
  const lines = [
    line('a - b - _step', 9),
    line('a - b - val/loss', 1),
    line('c - val/loss', 2),
    line('c - val/loss', 3),
  ];
  assert.deepEqual(await load(file(chart(['Relative Time (Process)', 0.5], ...lines.flat()))), {
    runs: {
      'a - b': { _step: [[0.5, 9]], 'val/loss': [[0.5, 1]] },
      c: { 'val/loss': [[0.5, 2]] },
      'c (2)': { 'val/loss': [[0.5, 3]] },
    },
    problems: [],
  });
});

test('a grouped chart says once that its band is left out', async () => {
  const text = chart(['Step', 4], ...line('Group: a - loss', 2, 1, 3), ...line('lr: 0.1 - loss', 5, 4, 6));
  const { runs, problems } = await load(file(text));
  assert.deepEqual(runs, { 'Group: a': { loss: [[4, 2]] }, 'lr: 0.1': { loss: [[4, 5]] } });
  assert.match(problems.join('\n'), /^skipped t: line 2: the chart's __MIN and __MAX columns are not drawn.*$/);
});

test('a dash in the names of another table is part of the tag', async () => {
  assert.deepEqual((await read('step,loss - train\n1,5\n')).tags, { 'loss - train': [[1, 5]] });
});

test('a log with one row is a run, and settings on one line are not', async () => {
  const { runs } = await inFolder({
    'a.json': '{"epoch": 0, "train_loss": 2.5}\n',
    'log.txt': '{"epoch": 0, "top1": 2.5}',
    'scalars.json': '{"lr": 0.1, "step": 10}\n',
    'args.txt': '{"epoch": 90, "loss_scale": 2}\n',
    'exp.json': '{"epoch": 90, "lr": 0.1}\n',
    'results.json': '{"epoch": 3, "train_loss": 2.5}',
  });
  assert.deepEqual(Object.keys(runs), ['x/a.json', 'x/log.txt', 'x/scalars.json']);
});

const SAME = {
  "R's write.table": '"step" "note" "loss"\n"1" 10 "a b" 0.5\n"2" 20 NA 0.25\n',
  'with commas': '"step","loss"\n"1",10,0.5\n"2",20,0.25\n',
  'with tabs and no quotes': 'step\tloss\n1\t10\t0.5\n2\t20\t0.25\n',
  'with no row names': 'step loss\n10 0.5\n20 0.25\n',
  'appended to': '"step" "loss"\n"1" 10 0.5\n"step" "loss"\n"1" 20 0.25\n',
  "numpy.savetxt's default": '# step loss\n1.000000e+01 5.000000e-01\n# 3 more\n2.000000e+01 2.500000e-01\n',
  "Fortran's aligned columns": '   step          loss\n     10    0.5000D+00 \n     20   25.0000d-02 \n',
  "NumPy's scalars": 'step,loss\nnp.int64(10),np.float16(0.5)\nnp.uint8(20),array([0.25])\n',
};

for (const [name, text] of Object.entries(SAME)) {
  test(`the same points from a table: ${name}`, async () => {
    const { tags, problems } = await read(text);
    const loss = [
      [10, 0.5],
      [20, 0.25],
    ];
    assert.deepEqual([tags, problems], [{ loss }, []]);
  });
}

test('a header that lacks its last name is not taken for one of R', async () => {
  const { tags, problems } = await read('step,loss\n1,5,0.5\n2,6,0.25\n');
  assert.equal(tags, undefined);
  assert.match(problems[0], /skipped a row of 3 cells under a header of 2/);
});

test("MSVC's and Fortran's spellings are numbers, and what resembles them is not", async () => {
  const cells = { '-nan(ind)': NaN, 'nan(snan)': NaN, '-1.#IND00': NaN, '1.#QNAN': NaN, '1.#INF': Infinity };
  Object.assign(cells, { '-1.#INF00e+000': -Infinity, '0.1234-100': 0.1234e-100, '-1.5D3': -1500 });
  const words = ['12d4', '0.5-100', 'np.int64(x)', 'f(1)', '"array([1, 2])"'];
  const { tags } = await read(csv([...Object.keys(cells), ...words].map((x, step) => ({ step, x }))));
  assert.deepEqual(tags.x, [...Object.values(cells).entries()]);
});

test('a header that lost its line end costs only the first row', async () => {
  const { tags, problems } = await read('step,loss,top510,0.9,70\n20,0.5,80\n30,0.25,90\n');
  assert.deepEqual(stepsOf(tags), { loss: [20, 30], top5: [20, 30] });
  assert.deepEqual(problems, ['damage: line 1: skipped a row that is joined to the header, with no line end']);
});

const PROSE = [
  'starting\nflags: a=1, b=2\n1, 2\n3, 4\n5, 6\n',
  'starting\nwidth, height\nthe sizes follow\n1, 2\n3, 4\n5, 6\n7, 8\n',
  '[INFO] loaded images, labels\n1, 2\n3, 4\n',
  'the answer is\n42\nand that\nis all\n',
  'first step done\nloss 0.5 acc 0.7\nsaved it\n',
];

test('numbers amid prose are no table, and a table under a title is one', async () => {
  for (const text of PROSE) assert.match((await read(text)).problems.join(), /no table of numbers/, text);
  assert.deepEqual(stepsOf((await read('Results: final\nlr=0.1,lr=0.2\n1,2\n')).tags), {
    'lr=0.1': [0],
    'lr=0.2': [0],
  });
});

const LONG = 'n'.repeat(4097);
const OVERLONG = {
  'a column': csv([1, 2].map((step) => ({ step, [LONG]: 1, a: 5 }))),
  'a key': jsonLines([1, 2].map((step) => ({ step, [LONG]: { b: [1] }, a: 5 }))),
  'a name in Latin-1': Buffer.from(csv([1, 2].map((step) => ({ step, ['é'.repeat(3000)]: 1, a: 5 }))), 'latin1'),
  'a tag': csv([1, 2].flatMap((step) => [LONG, 'a'].map((tag) => ({ tag, step, value: 5 })))),
  'a run': jsonLines([1, 2].flatMap((step) => [LONG, 't'].map((run) => ({ run, tag: 'a', step, value: 5 })))),
};

for (const [name, text] of Object.entries(OVERLONG)) {
  test(`${name} that is over the limit costs only its own points`, async () => {
    const { tags, problems } = await read(text);
    assert.deepEqual([stepsOf(tags), problems.length], [{ a: [1, 2] }, 1]);
    assert.match(problems[0], /: line \d: skipped the points of ".{40}…", whose name is over the limit of 4,096 bytes/);
  });
}
