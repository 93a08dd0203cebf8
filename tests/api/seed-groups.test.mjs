// Which runs differ only in their seed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cleanRl, range, rayName } from './run-names-support.mjs';
import { importSource } from './source-support.mjs';

const { flatHparams, isWorthOffering, planSeeds } = await importSource('viewer/model/seeds', 'viewer/model/hparams');

/** A run is its name, or its name and hyperparameters. */
const plan = (runs) =>
  planSeeds(runs.map((run) => [run].flat()).map(([id, hparams = {}]) => ({ id, hparams: flatHparams(hparams) })));
const sizes = (runs) => Object.fromEntries(plan(runs).groups.map(({ name, runs }) => [name, runs.length]));
const assertApart = (runs) =>
  assert.deepEqual(
    plan(runs).groups.filter(({ runs }) => runs.length > 1),
    [],
  );

test('names that give a seed group without hyperparameters', () => {
  const cases = [
    [['fedavg/seed0', 'fedavg/seed1', 'fedprox/seed0'], { fedavg: 2, fedprox: 1 }],
    [['run_2', 'run_4', 'run_7'], { 'all seeds': 3 }],
    [['cv/fold3', 'cv/fold4'], { cv: 2 }],
    [['a #1', 'a #2', 'b'], { a: 2 }],
    [['a/0', 'a/1', 'a/2', 'b/0', 'b/2'], { a: 3, b: 2 }],
    [['ppo/1', 'ppo/2', 'sac/1', 'sac/2'], { ppo: 2, sac: 2 }],
    [['net_s42', 'net_s43', 'net_s44'], { net: 3 }],
    [['seed=1,lr=0.1', 'seed=2,lr=0.1'], { 'lr=0.1': 2 }],
    [['seed1/train', 'seed2/train', 'seed1/validation', 'seed2/validation'], { train: 2, validation: 2 }],
    [['fold0/seed1', 'fold0/seed2', 'fold1/seed1', 'fold1/seed2'], { fold0: 2, fold1: 2 }],
    [['seed1_s16', 'seed2_s16', 'seed1_s32', 'seed2_s32'], { s16: 2, s32: 2 }],
    [['a_seed1.csv', 'a_seed2.csv'], { 'a.csv': 2 }],
    [['ppo_seed1_1750000977', 'ppo_seed2_1750001954'], { ppo: 2 }],
  ];
  for (const [names, groups] of cases) assert.deepEqual(sizes(names), groups, names.join());
});

test('a number that may be a setting is no seed', () => {
  const cases = [
    ['batch/32', 'batch/64'],
    ['vit_s16', 'vit_s32'],
    ['lr/1', 'lr/2'],
    ['lr/1', 'lr/2', 'lr/3', 'wd/1', 'wd/2'],
    ['num_layers/0', 'num_layers/1', 'num_layers/2'],
    ['knob/1', 'knob/2'],
    ['knob/0', 'knob/1', 'knob/2', 'knob/4'],
    ['a/0', 'b/1', 'knob/32', 'knob/64'],
    ['action_repeat_2', 'action_repeat_4'],
    ['run_20260105_101112', 'run_20260106_101112'],
    range(3, (i) => `multirun/2026-01-05/10-11-12/${i}`),
    range(3, (i) => `trial_${i}_seed_${i}`),
  ];
  for (const names of cases) {
    assertApart(names);
    assertApart(names.map((name) => [name, { optimizer: 'adam' }]));
  }
});

test("CleanRL's runs form a group for each environment and algorithm", () => {
  const names = cleanRl.map(([, { env_id: env, exp_name: algorithm }]) => [`${env}__${algorithm}`, 5]);
  assert.deepEqual(sizes(cleanRl), Object.fromEntries(names));
  assert.deepEqual(plan(cleanRl).groups[0].seeds, ['1', '2', '3', '4', '5']);
  assert.ok(isWorthOffering(plan(cleanRl)));
});

test('hyperparameters find the seeds behind serial numbers, and name the groups', () => {
  const grid = range(6, (i) => ({ lr: i < 3 ? 0.1 : 0.01, seed: 7 * (i % 3) }));
  const named = (name) => sizes(grid.map((hparams, i) => [name(i, hparams), hparams]));
  const by = (stem) => ({ [`${stem}lr=0.1`]: 3, [`${stem}lr=0.01`]: 3 });
  assert.deepEqual(
    named((i) => `lightning_logs/version_${i}`),
    by('lightning_logs '),
  );
  assert.deepEqual(
    named((i) => `${i + 1}`),
    by(''),
  );
  assert.deepEqual(
    named((i) => `run_${i}`),
    by(''),
  );
  assert.deepEqual(
    named((i) => `slurm-${4711001 + 3 * i}`),
    by('slurm '),
  );
  assert.deepEqual(
    named((i) => `multirun/2026-01-05/10-11-12/${i}/tb`),
    by('multirun/2026-01-05/10-11-12/tb '),
  );
  assert.deepEqual(
    named((i) => `Jan05_10-1${i}-12_node${i}`),
    by('Jan05 '),
  );
  assert.deepEqual(Object.values(named((i, { lr, seed }) => rayName(i, 'fn_8f3a2', `lr=${lr},seed=${seed}`))), [3, 3]);
});

test('runs named as seeds stay apart if a setting differs', () => {
  const runs = range(3, (i) => [`a/seed${i}`, { seed: i, lr: i === 2 ? 0.5 : 0.1 }]);
  assert.deepEqual(sizes(runs), { 'a lr=0.1': 2 });
  assert.match(plan(runs).alone[0].reason, /differ in lr$/);
  for (const key of ['exp_name', 'name', 'model/name', 'env_id', 'data_dir', 'model_dir', 'num_seeds', 'task_id']) {
    assertApart(['one', 'two'].map((value, i) => [`seed${i}`, { seed: i, [key]: value }]));
  }
  assertApart(range(2, (i) => [`seed${i}`, { seed: i, init: `runs/2026-01-0${i + 1}/last.pt` }]));
  assertApart(range(2, (i) => [`seed${i}`, i ? { seed: i, momentum: 0.9 } : { seed: i }]));
});

test('equal hyperparameters do not join names that tell of another difference', () => {
  const pairs = [
    ['resnet_seed1', 'vit_seed2'],
    ['batch/32', 'batch/64'],
    ['vit_s16', 'vit_s32'],
    ['layers_1', 'layers_2'],
    ['exp1/seed1', 'exp2/seed2'],
    ['model_v1', 'model_v2'],
    ['steps_100000', 'steps_200000'],
    ['baseline', 'with_mixup'],
  ];
  for (const names of pairs) assertApart(names.map((name, i) => [name, { lr: 0.1, seed: i + 1 }]));
});

test('runs whose names say nothing are grouped by their hyperparameters', () => {
  const random = ['sunny-wave-1', 'calm-sky-2', 'red-fox-3', 'lucky-oak-4', 'warm-bee-5', 'tall-elm-6'];
  for (const names of [random, [...'abcdef'], range(6, (i) => `exp${i + 1}`)]) {
    const runs = names.map((name, i) => [name, { lr: i < 3 ? 0.1 : 0.01, seed: i % 3 }]);
    assert.deepEqual(sizes(runs), { 'lr=0.1': 3, 'lr=0.01': 3 });
    assert.deepEqual(sizes(runs.slice(0, 3)), { 'all seeds': 3 });
  }
  const inFolders = random.map((name, i) => [`${i < 3 ? 'ppo' : 'sac'}/${name}`, { lr: 0.1, seed: i }]);
  assert.deepEqual(sizes(inFolders), { ppo: 3, sac: 3 });

  assertApart(['baseline', 'mixup', 'cutmix', 'both'].map((name, i) => [name, { lr: 0.1, seed: i % 2 }]));
  const values = [
    ['batch/32', 'batch/64', 'batch/128'],
    ['vit_s8', 'vit_s16', 'vit_s32'],
    ['layers_1', 'layers_2', 'layers_3'],
    ['model_v1', 'model_v2', 'model_v3'],
    ['resnet18', 'resnet50', 'resnet101'],
  ];
  for (const names of values) assertApart(names.map((name, i) => [name, { lr: 0.1, seed: i + 11 }]));
});

test('settings that only identify a run are ignored', () => {
  const hparams = (i) => ({
    randomSeed: i,
    fold: i,
    run_name: ['sunny-wave', 'calm-sky', 'red-fox'][i],
    exp_name: `ppo_seed${i}_2026010${i + 1}`,
    output_dir: `out/${i}x`,
    trainer: { default_root_dir: `/scratch/${i}x` },
    timestamp: 1750000977 + i,
    slurm_job_id: 4711 + i,
    device: `cuda:${i}`,
    init: `pretrained/seed${i}/last.pt`,
  });
  assert.deepEqual(sizes(range(3, (i) => [`a/fold${i}`, hparams(i)])), { a: 3 });
});

test('a number in a setting is not the seed just because one run has that seed', () => {
  const runs = range(6, (i) => [
    `version_${i}`,
    { seed: i % 3, exp_name: `ppo_${i < 3 ? 1 : 2}`, data: `seed${i < 3 ? 0 : 1}` },
  ]);
  assert.deepEqual(Object.values(sizes(runs)), [3, 3]);
});

test('a sweep, a resumed job and a rerun are not seeds', () => {
  assertApart(range(6, (i) => [`trial_0${i}`, { lr: i % 2 }]));
  assertApart(['muon_job1', 'muon_job2_resumed', 'muon_job3'].map((name) => [name, { lr: 0.001 }]));
  assertApart(range(3, (i) => [`version_${i}`, { lr: 0.1, seed: 42 }]));
  assertApart(range(6, (i) => [`version_${i}`, { lr: 0.1, seed: i < 5 ? 42 : 1 }]));
  assert.ok(!isWorthOffering(plan(range(6, (i) => [`version_${i}`, { lr: i, seed: i }]))));
});

test('the same seeds on another day are another group', () => {
  const names = ['2026-01-05', '2026-02-10'].flatMap((day) => range(3, (seed) => `${day}/ppo/seed${seed}`));
  assert.deepEqual(sizes(names), { '2026-01-05/ppo': 3, '2026-02-10/ppo': 3 });
});

test('a run without hyperparameters joins its namesakes only if they agree', () => {
  const known = (name, lr) => [name, { lr }];
  assert.deepEqual(sizes([known('a/seed0', 1), known('a/seed1', 1), 'a/seed2']), { a: 3 });
  assertApart([known('a/seed0', 1), known('a/seed1', 2), 'a/seed2']);
});
