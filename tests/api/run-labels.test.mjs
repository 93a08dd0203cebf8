// Long names of runs become labels that can be told apart.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { settings } from './property-support.mjs';
import { cleanRl, range, rayName, raySettings } from './run-names-support.mjs';
import { importSource } from './source-support.mjs';

const { inLines, shortLabels } = await importSource('viewer/model/labels', 'viewer/shell/name-lines');

/** `cases` are pairs of a name and its label. */
const assertLabels = (cases) =>
  assert.deepEqual(
    shortLabels(cases.map(([name]) => name)),
    cases.map(([, label]) => label),
  );
const whole = (...names) => names.map((name) => [name, name]);
const ray = (count, experiment, head = '') =>
  range(count, (i) => [rayName(i, experiment), `${head}…${i}_${raySettings(i)}_…`]);

test("Ray Tune's trials keep their number and settings", () => {
  assertLabels(ray(60));
  assertLabels(ray(1000));
});

test('odd runs do not spoil the labels of the rest, and stay whole', () => {
  assertLabels([...whole('baseline', 'train_fn_old'), ...ray(60)]);
  assertLabels([...whole('baseline'), ...ray(12)]);
});

test('two experiments each keep a word of their own', () => {
  assertLabels([...ray(30, 'train_fn_8f3a2', '…8f3a2'), ...ray(30, 'train_fn_c91d7', '…c91d7')]);
  assertLabels([...ray(60, 'train_fn_8f3a2', 'train'), ...ray(10, 'PPO_CartPole-v1_12345', 'PPO')]);
});

test('a first folder stays unless all runs are in it', () => {
  const inFolder = (folder, head) => ray(12).map(([name, label]) => [`${folder}/${name}`, head + label]);
  assertLabels([...whole('runs/cnn'), ...inFolder('runs (2)', 'runs (2)')]);
  assertLabels([...inFolder('runs', 'runs'), ...inFolder('runs (2)', 'runs (2)')]);
  assertLabels(inFolder('runs (2)', ''));
});

test('a setting that is equal everywhere goes, and the others keep their whole key', () => {
  const cases = range(6, (i) => [
    `objective_${['1a2b3c4d', '12345678', 'abcdefab'][i % 3]}_${i}_batch_size=${16 << i},optimizer=adam,weight_decay=${i}e-05`,
    `…${i}_batch_size=${16 << i}…weight_decay=${i}e-05`,
  ]);
  assertLabels(cases);
});

test('a timestamp goes only if the rest tells the runs apart', () => {
  assertLabels(cleanRl.map(([name]) => [name, name.replace(/__\d{10}$/, '…')]));
  const [first, second, third] = ['1__1750000977', '2__1750001954', '2__1750002931'].map(
    (end) => `HalfCheetah-v4__ppo__${end}`,
  );
  const labels = shortLabels([first, second, third, ...cleanRl.slice(0, 5).map(([name]) => name)]);
  assert.deepEqual(labels.slice(0, 3), ['HalfCheetah-v4__ppo__1…', second, third]);
});

test("PyTorch's, Lightning's and Hydra's names keep what differs", () => {
  const times = ['Jan05_10-11-12', 'Jan05_10-11-13', 'Jan06_09-00-00'];
  assertLabels(times.map((time) => [`${time}_gpu-node-17.cluster.example.org`, `${time}…`]));
  assertLabels(range(12, (i) => [`logs/resnet50_imagenet/lightning_logs/version_${i}`, `…version_${i}`]));
  assertLabels(range(12, (i) => [`multirun/2026-01-05/10-11-12/${i}/tensorboard`, `multirun…${i}…`]));
  assertLabels(range(5, (i) => [`outputs/2026-01-05/10-11-1${i}/tensorboard`, `…10-11-1${i}…`]));
});

test('a long shared middle goes, and no number is cut', () => {
  const models = ['resnet', 'vit'].flatMap((model) => range(2, (seed) => [model, seed]));
  assertLabels(
    models.map(([model, seed]) => [`${model}_imagenet_pretrained_cosine_seed${seed}`, `${model}…seed${seed}`]),
  );
  for (const values of [
    ['0.001', '0.0015'],
    ['1e-4', '1e-5'],
    ['-0.5', '0.5'],
    ['0_001', '0_01'],
    ['100_000', '100_500'],
  ]) {
    // After a decimal, a bare ellipsis would read as more digits.
    const labelOf = (value) => `…lr_${value}${/\.\d+$/.test(value) ? '_' : ''}…`;
    assertLabels(values.map((value) => [`imagenet_pretrained_cosine_lr_${value}_final_run`, labelOf(value)]));
  }
});

test('words in another order, or with another meaning, are not shared', () => {
  assertLabels(['en_to_de', 'de_to_en'].map((pair) => [`transformer_big_translation_${pair}`, `…${pair}`]));
  assertLabels(['lr_0.1_wd_0.01', 'lr_0.01_wd_0.1'].map((pair) => [`transformer_big_translation_${pair}`, `…${pair}`]));
});

test('short names, and a name by itself, stay whole', () => {
  assertLabels(whole(...range(12, (i) => `lightning_logs/version_${i}`)));
  assertLabels(whole('Jan05_10-11-12_host', 'Jan05_10-11-13_host'));
  assertLabels(whole(rayName(17)));
});

test('a label breaks between settings, and loses whole words if it must', () => {
  const label = '…17_batch=64,dropout=0.125,lr=0.0031,seed=2…';
  assert.equal(inLines(label, 30, 2), '…17_batch=64,dropout=0.125,\nlr=0.0031,seed=2…');
  assert.equal(inLines(label, 18, 2), '…17_batch=64,…\nlr=0.0031,seed=2…');
  assert.equal(inLines('x'.repeat(30), 10, 2).length, 20);
});

test('labels differ as names do, and hold only parts of their name, in order', () => {
  const piece = fc.constantFrom(
    'experiment',
    'lr=0.1',
    'lr',
    '1',
    '0.5',
    '2026-01-05',
    '10-11-12',
    '1a2b3c4d',
    '模型',
    '🙂',
    '…',
    '',
  );
  const name = fc.array(fc.tuple(piece, fc.constantFrom('_', '/', '-', ',', '__', ' #')), { maxLength: 12 });
  const names = fc.uniqueArray(
    name.map((parts) => parts.flat().join('')),
    { maxLength: 12 },
  );
  const property = fc.property(names, fc.constantFrom('', 'a_long_shared_start/'), (ends, start) => {
    const full = ends.map((end) => start + end);
    const labels = shortLabels(full);
    assert.equal(new Set(labels).size, full.length);
    for (const [i, label] of labels.entries()) {
      assert.match(full[i], new RegExp(`^${label.replaceAll('.', '\\.').replaceAll('…', '.+')}$`, 'u'));
    }
  });
  fc.assert(property, settings(1, 500));
});
