// Settings files: which one counts, for which runs, and what is left out of it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { testCases } from './cases-support.mjs';
import { factByRun, result, session, table, writeTexts } from './hparams-support.mjs';
import { contents, create, curve, EVENTS, folderOf, header, open, range } from './logs-support.mjs';

testCases('hparams');

const training = curve('loss', [3, 2, 1]);
const CSV = 'step,loss\n0,1\n1,2\n';
const openWith = (t, runs, files) => open(t, writeTexts(folderOf(t, runs), files));

async function hparamsOf(t, name, text) {
  const logs = await openWith(t, { a: training }, { [`a/${name}`]: text });
  assert.deepEqual(await logs.problems(), []);
  return logs.hparams('a');
}

test("of a folder's settings files the first with values counts, and a refresh follows them", async (t) => {
  const names = ['hparams.yaml', 'config.json', 'config.yaml', 'params.json', 'args.yaml', '.hydra/config.yaml'];
  const folder = folderOf(t, { a: [table({ from: 'table' }), training] });
  const logs = await open(t, folder);
  const refreshed = () => logs.refresh().then(() => logs.hparams('a'));
  for (const name of names.toReversed()) {
    writeTexts(folder, { [`a/${name}`]: JSON.stringify({ [name]: 1 }) });
    assert.deepEqual(await refreshed(), { [name]: 1 });
  }
  writeTexts(folder, { 'a/hparams.yaml': '{}\n', 'a/config.json': '{"changed": true}' });
  assert.deepEqual(await refreshed(), { changed: true });
  for (const name of names) rmSync(join(folder, 'a', name));
  assert.deepEqual(await refreshed(), { from: 'table' });
  assert.deepEqual([await logs.runs(), await logs.problems()], [['a'], []]);
});

test('logged values come before settings files, and nearer files before those above', async (t) => {
  const runs = {
    own: session({ from: 'events' }),
    'own/train': training,
    parent: training,
    'parent/1700000005.25': result({ from: 'child' }),
    lightning: session({ from: 'events' }),
    near: training,
    table: table({ from: 'table' }),
    'hydra/logs/version_0': training,
    bare: training,
  };
  const file = '{"from": "file", "extra": 1}';
  const logs = await openWith(t, runs, {
    'config.yaml': 'from: top',
    'own/config.json': file,
    'own/train/config.json': file,
    'own/metrics.csv': CSV,
    'parent/config.json': file,
    'lightning/hparams.yaml': file,
    'near/args.yml': 'from: near',
    'hydra/.hydra/config.yaml': 'from: hydra',
    'hydra/.hydra/hydra.yaml': 'from: other',
  });
  assert.deepEqual(await factByRun(logs, 'hparams'), {
    bare: { from: 'top' },
    'hydra/logs/version_0': { from: 'hydra' },
    lightning: { from: 'events', extra: 1 },
    near: { from: 'near' },
    own: { from: 'events' },
    'own/metrics.csv': { from: 'events' },
    'own/train': { from: 'events' },
    parent: { from: 'child' },
    'parent/1700000005.25': { from: 'child' },
    table: { from: 'table' },
  });
});

test('settings reach the logs in a zip, in a gzip file and in loose files', async (t) => {
  const events = Buffer.concat([header(), training]);
  const json = Buffer.from('{"lr": 0.5}');
  const members = { [`a/tb/${EVENTS}`]: events, 'a/.hydra/config.yaml': json };
  for (const [source, run] of [
    [{ path: 'logs.zip', bytes: zipSync(members) }, 'a/tb'],
    [[new File([events], EVENTS), new File([json], 'config.json')], EVENTS],
    [writeTexts(folderOf(t, { a: training }), { 'a/config.json.gz': gzipSync(json) }), 'a'],
  ]) {
    const logs = await open(t, source);
    assert.deepEqual([await factByRun(logs, 'hparams'), await logs.problems()], [{ [run]: { lr: 0.5 } }, []]);
  }
});

test("JSON is read as Python's json module writes it", async (t) => {
  const text = '\ufeff{"clip": Infinity, "low": -Infinity, "best": NaN, "lr": 1e-05, "name": "NaN \\"Infinity\\""}';
  const expected = { clip: Infinity, low: -Infinity, best: NaN, lr: 0.00001, name: 'NaN "Infinity"' };
  assert.deepEqual(await hparamsOf(t, 'params.json', text), expected);
  assert.deepEqual(await hparamsOf(t, 'params.json', ''), {});
});

test('a commit that looks like a number stays text', async (t) => {
  const text = 'a: 12e4567\nb: 1234e56\nc: 0e12345\nd: 1e5\ne: 1e100\nf: 10000e3\n';
  const expected = { a: '12e4567', b: '1234e56', c: '0e12345', d: 1e5, e: 1e100, f: 1e7 };
  assert.deepEqual(await hparamsOf(t, 'config.yaml', text), expected);
});

test('settings make no run, whatever their keys and wherever they lie', async (t) => {
  for (const settings of [
    { step: 100, lr: 0.1 },
    { lr: 0.1, schedule: range(3, (step) => ({ step, lr: 1 })) },
    { train: { step: 1, lr: 2 }, eval: { step: 2, lr: 3 } },
  ]) {
    const text = `${JSON.stringify(settings)}\n`;
    const logs = await openWith(t, { a: training }, { 'a/config.json': text, 'data/params.json': text });
    assert.deepEqual(await factByRun(logs, 'hparams'), { a: settings });
    const [{ kind, file }, ...others] = await logs.problems();
    assert.deepEqual([kind, file, others], ['skipped', 'data/params.json', []]);
    const alone = await open(t, { path: 'config.json', bytes: Buffer.from(text) });
    assert.deepEqual(await alone.runs(), []);
    assert.match((await alone.problems()).find(({ kind }) => kind === 'error').message, /not a log: it holds settings/);
  }
});

test('a table with the name of a settings file is a table', async (t) => {
  const rows = range(2, (step) => ({ step, loss: 5 + step }));
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  for (const text of [JSON.stringify(rows), lines, '{"step": [0, 1], "loss": [5, 6]}']) {
    for (const source of [
      writeTexts(folderOf(t), { 'params.json': text }),
      { path: 'params.json', bytes: Buffer.from(text) },
    ]) {
      const logs = await open(t, source);
      assert.deepEqual([...(await logs.scalars('params.json', 'loss')).values], [5, 6]);
      assert.deepEqual(await logs.hparams('params.json'), {});
    }
  }
});

test('a file that grows from one line into a table is read as in a fresh load', async (t) => {
  const line = (step) => `{"step": ${step}, "loss": 1}\n`;
  const folder = writeTexts(folderOf(t, { a: training }), { 'a/params.json': line(0) });
  const logs = await open(t, folder);
  writeTexts(folder, { 'a/params.json': line(0) + line(1) });
  await logs.refresh();
  assert.deepEqual(await contents(logs), await contents(await open(t, folder)));
  assert.deepEqual(await logs.runs(), ['a', 'a/params.json']);
  writeTexts(folder, { 'a/params.json': '{"lr": 1}' });
  await logs.refresh();
  assert.deepEqual(await factByRun(logs, 'hparams'), { a: { lr: 1 } });
});

test('a bad settings file is a problem that quotes nothing, and the next file counts', async (t) => {
  const cases = [
    ['config.json', '{"a": 1,\n"b": "hunter2" "c"}', /line 2: it is not valid JSON/],
    ['config.json', '{"a": hunter2}', /it is not valid JSON/],
    ['config.json', '["hunter2"]', /not a map/],
    ['config.json', `{"a": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`, /nested/],
    ['config.json', `{"a": "${'\\"'.repeat(400_000)}`, /not valid JSON/],
    ['config.json', `{"a": "${'x'.repeat(1 << 20)}"}`, /over the limit of 1 MiB/],
    ['config.yaml', 'a: 1\nb: c: hunter2\n', /line 2: it is not valid YAML/],
    ['config.yaml', 'a: *hunter2\n', /line 1: it is not valid YAML/],
    ['config.yaml', 'a: !hunter2!x y\n', /line 1: it is not valid YAML/],
    ['config.yaml', 'a: "hunter2\n', /line 1: a quote is not closed/],
    ['hparams.yaml', 'password: *hunter2\n', /line 1: it is not valid YAML/],
  ];
  for (const [name, text, message] of cases) {
    const logs = await openWith(t, { a: training }, { [`a/${name}`]: text, 'a/args.yaml': 'lr: 1' });
    const [problem, ...others] = await logs.problems();
    assert.deepEqual([problem.file, others], [`a/${name}`, []]);
    assert.match(problem.message, message);
    assert.doesNotMatch(problem.message, /hunter/);
    assert.deepEqual(await factByRun(logs, 'hparams'), { a: { lr: 1 } });
  }
});

test('settings that are too large to give to every run below them are skipped', async (t) => {
  const logs = create(t);
  const tables = range(80, (i) => ({ path: `${i}/log.csv`, bytes: Buffer.from(CSV) }));
  await logs.add([...tables, { path: 'config.json', bytes: Buffer.from(`{"a": "${'x'.repeat(900_000)}"}`) }]);
  assert.deepEqual(await logs.hparams('0/log.csv'), {});
  assert.match((await logs.problems())[0].message, /each of 80 runs is over the limit/);
});

const SECRET_KEYS = `api_key apiKey APIKey apikey API-KEY WANDB_API_KEY wandb.key x-api-key openai_key password
  db_password DB_PASS passwd pwd passphrase secret client_secret clientSecret AWS_SECRET_ACCESS_KEY aws_access_key_id
  secrets token TOKEN hf_token HF_TOKEN hfToken hftoken HFToken hub_token push_to_hub_token use_auth_token access_token
  accessToken refresh_token GITHUB_TOKEN my_service_token api_token_2 token_value credentials Authorization auth
  private_key ssh_key cookie slack_webhook_url connection_string groq_key token_hf key_wandb redis_pass mongo_pw X-Auth`.split(
  /\s+/,
);

const PLAIN_KEYS = `max_tokens maxTokens max_new_tokens num_tokens tokens_per_batch pad_token_id pad_token eos_token
  eosToken bos_token unk_token mask_token image_token decoder_start_token_id additional_special_tokens tokenizer
  tokenizer_name token_dropout token_type_ids key key_dim label_key num_key_value_heads keypoints author two_pass
  passes bypass hub_model_id wandb_project session_id use_dsn`.split(/\s+/);

test('keys that name a secret are left out, at any depth and from any source but events', async (t) => {
  const mapOf = (keys) => Object.fromEntries(keys.map((key) => [key, 'text']));
  const plain = mapOf(PLAIN_KEYS);
  const all = { ...plain, ...mapOf(SECRET_KEYS) };
  const nested = (map) => ({ ...map, deep: { list: [[map]] } });
  for (const name of ['config.json', 'args.yaml', 'hparams.yaml']) {
    assert.deepEqual(await hparamsOf(t, name, JSON.stringify(nested(all))), nested(plain));
  }
  assert.deepEqual(await (await openWith(t, { a: table(all) }, {})).hparams('a'), plain);
});

test('under a doubtful name, the value decides', async (t) => {
  const random = 'q7Zt2kV9xLm4Rw8bN3cY';
  const plain = { label_key: 'image_2d_features_x', monitor_key: 'val/top1_accuracy', keys: { image: 'pixels' } };
  const secret = { S3_KEY: random, end_user_token: random, keys: { ...plain.keys, openai: 'short', acme: random } };
  assert.deepEqual(await hparamsOf(t, 'config.json', JSON.stringify({ ...plain, ...secret })), plain);
});

test('a grid to search is settings, though its lists are equally long', async (t) => {
  const grid = { lr: [0.1, 0.01], epochs: [10, 20] };
  assert.deepEqual(await hparamsOf(t, 'config.json', JSON.stringify(grid)), grid);
});

test('one line of settings with a secret is no log, whatever its name', async (t) => {
  const line = (more) => `${JSON.stringify({ epoch: 10, loss: 0.1, ...more })}\n`;
  const logs = await openWith(t, {}, { 'a.json': line({}), 'b.json': line({ api_key: 'hunter2' }) });
  assert.deepEqual(await logs.runs(), ['a.json']);
});

test('credentials inside values are taken out, and other values stay', async (t) => {
  const cases = [
    ['postgres://me:hunter2@db:5432/runs', 'postgres://db:5432/runs'],
    ['https://me:hu/nt@er2@host/x', 'https://host/x'],
    ['https://hunter2@host/repo.git', 'https://host/repo.git'],
    ['https://host/x?v=1&access_token=hunter2&sig=hunter2', 'https://host/x?v=1&access_token=***&sig=***'],
    ['train.py --lr 1 --api-key hunter2 --hf_token=hunter2', 'train.py --lr 1 --api-key *** --hf_token=***'],
    ["{'lr': 1, 'password': 'hun ter2'}", "{'lr': 1, 'password': ***}"],
    ["['--token', 'hunter2']", "['--token', ***]"],
    ['Authorization: Bearer hunter2', 'Authorization: ***'],
    [`hf_${'a'.repeat(34)}`, '***'],
    [
      ['--lr', '1', '--api_key', 'hunter2', 'WANDB_API_KEY=hunter2'],
      ['--lr', '1', '--api_key', '***', 'WANDB_API_KEY=***'],
    ],
    [[['password', 'hunter2']], [['password', '***']]],
    [[{ name: 'HF_TOKEN', value: 'hunter2' }], [{ name: 'HF_TOKEN' }]],
    [{ wandb: { key: 'hunter2', project: 'p' } }, { wandb: { project: 'p' } }],
    ...[
      'http://host:8080/a@b',
      'hf://datasets/name@main',
      'me@example.com',
      'max_tokens=5',
      ['token', 'position'],
      { cls_token: true, user_token: '<|user|>', tokens: '10B' },
    ].map((value) => [value, value]),
  ];
  const { values } = await hparamsOf(t, 'config.json', JSON.stringify({ values: cases.map(([given]) => given) }));
  for (const [i, [, cleaned]] of cases.entries()) assert.deepEqual(values[i], cleaned);
});
