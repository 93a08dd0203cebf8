// Expressions, joins, spikes, robust centres and importance. Expected values are NumPy's, SciPy's and pandas's.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { embeddedIn, fixture, tensorpane } from './cli-support.mjs';
import { create, event, folderOf, open, openRuns, random, range, value, write } from './logs-support.mjs';
import { publish } from './site-support.mjs';

const { logs: LOGGED, times, expressions, seeds, sweep } = JSON.parse(readFileSync(fixture('questions/expected.json')));

const records = (tag, steps, at, time = (step) => 1000 + step) =>
  steps.map((step, i) => event(step, time(step), value.double(tag, at(step, i))));

function assertClose(actual, expected, what) {
  assert.equal(actual.length, expected.length, what);
  expected.forEach((wanted, i) =>
    assert.ok(Math.abs(actual[i] - wanted) <= 1e-9 * (1 + Math.abs(wanted)), `${what}: ${actual[i]} for ${wanted}`),
  );
}

function study(t) {
  const recordsOf = (tags) =>
    Object.entries(tags).flatMap(([tag, [steps, values]]) =>
      records(
        tag,
        steps,
        (_, i) => values[i],
        (step) => times[step],
      ),
    );
  const folder = folderOf(t, { run: recordsOf(LOGGED.run), baseline: recordsOf(LOGGED.baseline) });
  write(folder, 'run/hparams.yaml', Buffer.from('optimizer:\n  lr: 0.25\n'));
  return folder;
}

for (const [way, sourceOf] of Object.entries({ logs: study, 'a site': (t) => publish(t, study(t)) })) {
  test(`expressions give NumPy's values, from ${way}`, async (t) => {
    const logs = await open(t, await sourceOf(t));
    for (const [expression, [steps, values]] of Object.entries(expressions)) {
      const derived = await logs.derive('run', expression);
      assert.deepEqual([...derived.steps], steps, expression);
      assertClose(derived.values, values, expression);
      const [curve] = (await logs.curves([{ run: 'run', expression }])).curves;
      assert.deepEqual([curve.x, curve.y], [derived.steps, derived.values]);
    }
    assert.deepEqual(await logs.runs(), ['baseline', 'run']);
    assert.equal((await logs.tags()).length, 3);
  });
}

test('a derived line is smoothed, grouped, ranked and used as x as a logged one is', async (t) => {
  const steps = range(300);
  const loss = (seed) => (step) => Math.sin(step + seed) + 2;
  const run = (seed) => [
    ...records('loss', steps, loss(seed)),
    ...records('twice', steps, (step) => 2 * loss(seed)(step)),
  ];
  const logs = await openRuns(t, { a: run(0), b: run(1), empty: records('other', [0], () => 1) });
  const lines = (what) => [
    { run: 'a', ...what },
    { runs: ['a', 'b', 'empty'], ...what },
  ];
  const [logged, derived] = [lines({ tag: 'twice' }), lines({ expression: '2 * "loss"' })];
  for (const options of [{ smoothing: 'auto', pixels: 20 }, { x: 'relative' }, { x: { tag: 'loss' } }]) {
    assert.deepEqual(await logs.curves(derived, options), await logs.curves(logged, options));
  }
  assert.deepEqual(await logs.summarize(derived), await logs.summarize(logged));
  assert.deepEqual(await logs.scores(derived, { of: 'min' }), await logs.scores(logged, { of: 'min' }));
  const against = (x) => logs.curves(lines({ tag: 'loss' }), { x });
  assert.deepEqual(await against({ expression: '2 * "loss"' }), await against({ tag: 'twice' }));
});

test('a derived line follows its own run and the one that it names', async (t) => {
  const logs = create(t);
  const line = async () => [...(await logs.curves([{ run: 'a', expression: '"x" - run("b", "x")' }])).curves[0].y];
  await logs.append('a', 0, { x: 5 });
  assert.deepEqual(await line(), []);
  await logs.append('b', 0, { x: 1 });
  await logs.append('a', 1, { x: 7 });
  assert.deepEqual(await line(), [4]);
  await logs.append('b', 1, { x: 2 });
  assert.deepEqual(await line(), [4, 5]);
});

test('a mistake is named with its place, and what a run lacks by name', async (t) => {
  const logs = await open(t, study(t));
  const invalid = { code: 'INVALID_EXPRESSION', message: /^at character 11: expected `\)`/ };
  await assert.rejects(logs.derive('run', 'exp("loss"'), invalid);
  await assert.rejects(logs.curves([{ runs: [], expression: 'exp("loss"' }]), invalid);
  await assert.rejects(logs.derive('run', 'constructor("loss")'), { message: /no function `constructor`/ });
  await assert.rejects(logs.derive('run', '"lost"'), { code: 'UNKNOWN_TAG' });
  await assert.rejects(logs.derive('run', 'run("nobody", "loss")'), { code: 'UNKNOWN_RUN' });
  await assert.rejects(logs.derive('baseline', '"val/loss" * hparam("lr")'), { code: 'UNKNOWN_HPARAM' });
  await assert.rejects(logs.derive('run', 7), TypeError);
  await assert.rejects(logs.explain('run', 'loss', NaN), { code: 'INVALID_OPTIONS' });
  await assert.rejects(logs.explain('run', 'lost', 3), { code: 'UNKNOWN_TAG' });
});

test('joined jobs are one line, whose redone points are superseded', async (t) => {
  const logs = await openRuns(t, {
    first: [...records('loss', range(65), () => 1), ...records('val', [0, 30, 60], () => 1)],
    second: [
      ...records(
        'loss',
        range(40, (i) => 60 + i),
        () => 2,
      ),
      ...records('val', [60, 90], () => 2),
    ],
  });
  const options = { joins: [['first', 'second']] };
  const run = 'first + second';
  const { curves } = await logs.curves(
    [
      { run, tag: 'loss' },
      { run, tag: 'val' },
    ],
    { ...options, superseded: true },
  );
  assert.deepEqual(
    [...curves[0].y],
    range(100, (step) => (step < 60 ? 1 : 2)),
  );
  assert.deepEqual([...curves[0].branches[0].x], [60, 61, 62, 63, 64]);
  assert.deepEqual([...curves[1].y], [1, 1, 2, 2]);
  assert.equal((await logs.derive(run, 'cumsum("loss")', options)).values.at(-1), 60 + 2 * 40);
  const [score] = await logs.scores([{ run, tag: 'loss' }], { of: 'last', ...options });
  assert.deepEqual(score.runs, [{ run, step: 99, value: 2 }]);
  assert.deepEqual(await logs.spans([run, 'first'], options), [
    { start: 1000, end: 1099, lastStep: 99 },
    { start: 1000, end: 1064, lastStep: 64 },
  ]);
});

test('a spike is explained by what leapt, and not by what always swings or only rises', async (t) => {
  const next = random(3);
  const tags = {
    loss: (step) => 2 + next() / 10 + (step === 400 ? 3 : 0),
    culprit: (step) => 1 + next() / 10 + (step === 399 ? 20 : 0),
    bystander: (step) => 1 + next() / 10 - (step === 401 ? 0.6 : 0),
    earlier: (step) => 1 + next() / 10 + (step === 350 ? 50 : 0),
    swinging: () => 1000 * next(),
    periodic: (step) => (step % 20 === 0 ? 9 : 1 + next() / 10),
    tokens: (step) => step ** 2,
    epoch: (step) => Math.floor(step / 400),
    schedule: (step) => Math.cos(step / 400),
    constant: () => 3,
  };
  const sparse = records(
    'sparse',
    range(40, (i) => 20 * i),
    (step) => 5 + next() / 10 + (step === 400 ? 4 : 0),
  );
  const run = Object.entries(tags).flatMap(([tag, at]) => records(tag, range(800), at));
  const logs = await openRuns(t, { run: [...run, ...sparse] });
  const found = await logs.explain('run', 'loss', 400);
  assert.deepEqual(
    found.map(({ tag, step }) => [tag, step]),
    [
      ['culprit', 399],
      ['sparse', 400],
      ['bystander', 401],
    ],
  );
  assert.deepEqual(await logs.explain('run', 'loss', 610), []);
});

test("the interquartile mean and a score over the last stretch are SciPy's, and the band is the bootstrap's", async (t) => {
  const logs = await openRuns(
    t,
    Object.fromEntries(seeds.values.map((own, i) => [`s${i}`, records('return', range(21), (step) => own[step])])),
  );
  const lines = [{ runs: await logs.runs(), tag: 'return' }];
  const [{ y, low, high }] = (await logs.curves(lines, { center: 'iqm', band: 'bootstrap' })).curves;
  assertClose(y, seeds.iqm, 'centre');
  for (const [i, [lowest, lowish, highish, highest]] of seeds.bounds.entries()) {
    assert.ok(low[i] >= lowest - 1e-12 && low[i] <= lowish + 1e-12, `low at ${i}`);
    assert.ok(high[i] >= highish - 1e-12 && high[i] <= highest + 1e-12, `high at ${i}`);
  }
  const [score] = await logs.scores(lines, { of: 'tail', center: 'iqm' });
  assertClose([score.value, ...score.runs.map((run) => run.value)], [seeds.score, ...seeds.tails], 'score');
});

test("importance is NumPy's least squares, and says when there are too few runs", async (t) => {
  const folder = folderOf(
    t,
    Object.fromEntries(sweep.trials.map(({ result }, i) => [`t${i}`, records('loss', [0], () => result)])),
  );
  sweep.trials.forEach(({ hparams }, i) => write(folder, `t${i}/config.json`, Buffer.from(JSON.stringify(hparams))));
  const logs = await open(t, folder);
  const lines = (await logs.runs()).map((run) => ({ run, tag: 'loss' }));
  const { runs, enough, ranking } = await logs.importance(lines, { of: 'last' });
  assert.deepEqual([runs, enough], [30, true]);
  assert.deepEqual(
    ranking.map(({ key, chance }) => [key, chance < 0.05]),
    [
      ['lr', true],
      ['opt', true],
      ['wd', false],
    ],
  );
  assertClose(
    ranking.map(({ share }) => share),
    sweep.shares,
    'shares',
  );
  assert.deepEqual(await logs.importance(lines.slice(0, 9), { of: 'last' }), { runs: 9, enough: false, ranking: [] });
});

test('--view puts a saved view in a report and a site, and refuses what is none', async (t) => {
  const [logs, out] = [study(t), folderOf(t)];
  const saved = fixture('views/questions.view.json');
  const configOf = (path) =>
    JSON.parse(/id="tensorpane-config">([^<]*)/.exec(readFileSync(join(out, path), 'utf8'))[1]);
  await tensorpane('report', logs, '--view', saved, '-o', join(out, 'report.html'));
  await tensorpane('site', logs, '--view', saved, '-o', join(out, 'site'));
  for (const page of ['report.html', 'site/index.html'])
    assert.deepEqual(configOf(page).view, JSON.parse(readFileSync(saved)));
  assert.equal(embeddedIn(readFileSync(join(out, 'report.html'), 'utf8')).length, 1);

  const bad = {
    'it is not JSON': '{',
    'it has no version': '[]',
    newer: '{"version":2}',
    'see joins': '{"version":1,"joins":[1]}',
  };
  for (const [cause, text] of Object.entries(bad)) {
    write(out, 'bad.json', Buffer.from(text));
    const { code, stderr } = await tensorpane(logs, '--port', '0', '--view', join(out, 'bad.json'));
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`bad\\.json.*${cause}`));
  }
});
