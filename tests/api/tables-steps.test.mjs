// What x is in a table: which column, and how rows that do not simply give the step are placed.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { range } from './logs-support.mjs';
import { csv, jsonLines, load, stepsOf, tableReader } from './tables-support.mjs';

const read = tableReader(after);

/** The steps of `loss` in a table of these columns, and of a falling loss. */
async function stepsWith(columns) {
  const [first] = Object.values(columns);
  const rows = first.map((_, i) => ({
    ...Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[i]])),
    loss: 1 / (i + 2),
  }));
  const fromCsv = await read(csv(rows));
  const fromJson = await read(jsonLines(rows));
  assert.deepEqual(fromJson, fromCsv);
  assert.deepEqual(fromCsv.problems, []);
  return stepsOf(fromCsv.tags).loss;
}

const COUNTS = `steps current_steps TotalEnvSteps trainer/global_step train/global_step globalStep globalstep
  Global-Step total_timesteps timesteps_total TimestepsSoFar num_env_steps_sampled_lifetime misc/nupdates time_step
  train.step step_count optimizer_steps num_updates n_iter Evaluation/Iteration Itr frame_steps batch_idx
  Iter. it step_i num_frames TotalEnvInteracts`;

test('a count of steps comes before the epoch, in any spelling', async () => {
  for (const name of [...COUNTS.split(/\s+/), 'Training Steps', 'Step No.']) {
    assert.deepEqual(await stepsWith({ epoch: [1, 2, 3], [name]: [50, 100, 150] }), [50, 100, 150], name);
  }
});

const LOOK_ALIKES = `steps_per_second step_time max_steps iter_time grad_accum_steps warmup_steps episode_steps
  steps_per_epoch mean_steps best_step train_loss_step step_size batch_size remaining_steps config/steps footsteps`;

test('a name that only looks like a count is a metric, even if it rises', async () => {
  for (const name of LOOK_ALIKES.split(/\s+/)) {
    assert.deepEqual(await stepsWith({ epoch: [1, 2, 3], [name]: [50, 100, 150] }), [1, 2, 3], name);
  }
});

/** Each: the columns, and the steps. */
const COLUMNS = {
  'a usual name comes before any other': [{ total_steps: [50, 100], iteration: [1, 2] }, [1, 2]],
  'steps come before iterations': [{ 'Evaluation/Iteration': [0, 1], TotalEnvSteps: [50, 100] }, [50, 100]],
  'a global count comes before another': [{ train_step: [1, 2], 'trainer/global_step': [8, 9] }, [8, 9]],
  'an epoch may be spelled another way': [{ 'train/Epoch': [0.5, 1.5] }, [0.5, 1.5]],
  'the lengths of episodes are no count': [{ steps: [20, 31, 12, 40, 35] }, range(5)],
  'nor is the work of each epoch': [{ epoch: [1, 2, 3, 4], steps: [20, 30, 30, 30] }, [1, 2, 3, 4]],
  'nor are durations': [{ epoch: [1, 2], 'time/step': [0.25, 0.5] }, [1, 2]],
  'nor is a setting': [{ total_steps: [9, 9], steps: [5, 5] }, [0, 1]],
  'a count may be resumed': [{ steps: [1, 2, 3, 2, 3, 4] }, [1, 2, 3, 2, 3, 4]],
  'also at steps that it never had': [
    { env_steps: [10, 20, 30, 40, 50, 25, 35, 45] },
    [10, 20, 30, 40, 50, 25, 35, 45],
  ],
  'a count of mishaps is a metric': [{ epoch: [0, 1, 2], nan_batches: [0, 0, 1] }, [0, 1, 2]],
  "training's count comes before validation's": [{ 'eval/steps': [1, 2], 'train/steps': [10, 20] }, [10, 20]],
  'episodes are the last resort': [{ episode: [5, 6, 7] }, [5, 6, 7]],
  'an epoch may begin at another counter': [
    { epoch: [1, 1, 1, 2, 2], step: [10, 20, 30, 12, 22] },
    [10, 20, 30, 42, 52],
  ],
  'the true count comes before a running one': [
    { epoch: [1, 1, 2, 2], step: [10, 20, 10, 20], global_step: [10, 20, 35, 45] },
    [10, 20, 35, 45],
  ],
  'a constant loses to a column that rises': [{ step: [0, 0, 0], epoch: [1, 2, 3] }, [1, 2, 3]],
  'but not to another constant': [{ step: [18, 18], epoch: [2, 2] }, [18, 18]],
  'and wins if it starts to rise late': [
    { step: range(300, (i) => Math.floor(i / 150)), epoch: range(300) },
    range(300, (i) => Math.floor(i / 150)),
  ],
  'one row is enough for a plain name': [{ total_steps: [400], current_steps: [100], epoch: [0.5] }, [100]],
  'a counter from 1 is counted across epochs': [{ epoch: [1, 1, 2, 2, 3], iter: [1, 2, 1, 2, 1] }, [1, 2, 3, 4, 5]],
  'so is one from 0': [{ epoch: [0, 0, 1, 1, 2], batch: [0, 1, 0, 1, 0] }, range(5)],
  'and one from 0 at intervals': [{ epoch: [0, 0, 1, 1], step: [0, 10, 0, 10] }, [0, 10, 20, 30]],
  'and one that ends on the last batch': [{ epoch: [0, 0, 0, 1], step: [0, 10, 14, 0] }, [0, 10, 14, 15]],
  'and one at the ends of intervals': [{ epoch: [0, 0, 1, 1], step: [9, 19, 9, 19] }, [9, 19, 29, 39]],
  'epochs may differ in length': [{ epoch: [1, 1, 2, 2, 2, 3], iter: [1, 2, 1, 2, 3, 1] }, [1, 2, 3, 4, 5, 6]],
  'an epoch that is redone gets the steps that it had': [
    { epoch: [1, 1, 2, 2, 3, 2, 2, 3, 3, 4], iter: [5, 10, 5, 10, 5, 5, 10, 5, 10, 5] },
    [5, 10, 15, 20, 25, 15, 20, 25, 30, 35],
  ],
  'a log that begins at a later epoch lacks those before': [
    { epoch: [4, 4, 5, 5], iter: [5, 10, 5, 10] },
    [35, 40, 45, 50],
  ],
  'also if it begins within a long one': [
    { epoch: range(250, (i) => (i < 150 ? 3 : 4)), iter: range(250, (i) => ((i + 50) % 200) + 1) },
    range(250, (i) => 451 + i),
  ],
  'a counter that runs on across epochs is left alone': [
    { epoch: [0, 0, 1, 1, 2], step: [10, 20, 30, 40, 10] },
    [10, 20, 30, 40, 10],
  ],
  'so is one that is resumed in its first epoch': [{ epoch: [0, 0, 0, 1], step: [10, 20, 30, 25] }, [10, 20, 30, 25]],
};

for (const [name, [columns, steps]] of Object.entries(COLUMNS)) {
  test(name, async () => assert.deepEqual(await stepsWith(columns), steps));
}

const train = (step, more) => ({ phase: 'train', step, ...more, loss: 1 });
const val = (step, more) => ({ phase: 'val', step, ...more, loss: 2, acc: 3 });
const validated = (loss, acc) => ({ loss, 'val/loss': acc, acc });

/** Each: the rows, and the steps of each tag. */
const KINDS = {
  'validation at the training step keeps it': [
    [train(10), train(20), val(25), train(30)],
    validated([10, 20, 30], [25]),
  ],
  'so does validation that is written late': [
    [train(10), train(20), val(10), train(30), val(20)],
    validated([10, 20, 30], [10, 20]),
  ],
  'and validation in a table under that of training': [
    [train(10), train(20), train(30), val(10), val(20)],
    validated([10, 20, 30], [10, 20]),
  ],
  'a count of validations is placed at the latest training step': [
    [train(10), val(1), train(20), val(2)],
    validated([10, 20], [10, 20]),
  ],
  'so is a count of batches, larger than the step': [
    [train(10), train(20), val(500), train(30), val(500)],
    validated([10, 20, 30], [20, 30]),
  ],
  'and the first validation': [[train(10), train(20), val(7)], validated([10, 20], [20])],
  'and each batch of one': [
    [train(10), val(1), val(2), train(20), val(1), val(2)],
    validated([10, 20], [10, 10, 20, 20]),
  ],
  'and validation among epochs that count from the start': [
    [1, 2].flatMap((epoch) => [train(10, { epoch }), train(20, { epoch }), val(20, { epoch })]),
    { ...validated([10, 20, 30, 40], [20, 40]), epoch: [10, 20, 30, 40] },
  ],
  'with one training row in each epoch, x is the epoch': [
    [1, 2].flatMap((epoch) => [train(50, { epoch }), val(7, { epoch })]),
    { ...validated([1, 2], [1, 2]), step: [1, 2], 'val/step': [1, 2] },
  ],
  'the first kind keeps a shared name': [
    [val(0), train(10), val(10)],
    { loss: [0, 10], acc: [0, 10], 'train/loss': [10] },
  ],
  'the phases of one training are one line': [
    [train(1, { phase: 'warmup' }), train(2, { phase: 'main' }), val(2), train(3, { phase: 'decay' })],
    validated([1, 2, 3], [2]),
  ],
  'words that take turns are kinds': [
    range(4, (i) => train(i, { phase: i % 2 ? 'critic' : 'actor' })),
    { loss: [0, 2], 'critic/loss': [1, 3] },
  ],
  'a column of many words is no kind': [
    range(20, (i) => train(0, { phase: `task${i}` })),
    { loss: range(20, () => 0) },
  ],
  'a long table has kinds too': [
    ['train', 'test'].map((split) => ({ split, step: 5, metric: 'loss', value: 1 })),
    { loss: [5], 'test/loss': [5] },
  ],
  'results with an epoch but no step follow their training': [
    [1, 2].flatMap((epoch) => [
      { epoch, steps: 10 * epoch, loss: 1 },
      { epoch, loss: 2, acc: 3 },
    ]),
    { epoch: [10, 20], loss: [10, 20], 'epoch/loss': [10, 20], acc: [10, 20] },
  ],
  'mmcv may call its validation rows "train"': [
    [
      { mode: 'train', iter: 600, lr: 1, loss: 1 },
      { mode: 'train', iter: 500, lr: 1, mIoU: 1 },
      { mode: 'train', iter: 700, lr: 1, loss: 1 },
    ],
    { lr: [600, 700], loss: [600, 700], 'val/lr': [600], mIoU: [600] },
  ],
  'mmengine gives the epoch as the step of validation': [
    [1, 2].flatMap((epoch) => [
      { time: 1, epoch, step: 10 * epoch },
      { acc: 1, time: 2, step: epoch },
    ]),
    { time: [10, 20], epoch: [10, 20], 'val/time': [10, 20], acc: [10, 20] },
  ],
  'which is 0 if it trains by iterations': [
    [10, 20].flatMap((step) => [
      { data_time: 1, iter: step, step },
      { acc: 1, step: 0 },
    ]),
    { data_time: [10, 20], iter: [10, 20], acc: [10, 20] },
  ],
  "Lightning's rows without an epoch keep their steps": [
    [
      { lr: 1, step: 49 },
      { epoch: 0, loss: 1, step: 49 },
      { val_loss_step: 1, step: 0 },
      { val_loss_step: 1, step: 1 },
      { epoch: 1, test_loss: 1, step: 0 },
    ],
    { lr: [49], epoch: [49, 0], loss: [49], val_loss_step: [0, 1], test_loss: [0] },
  ],
};

for (const [name, [rows, expected]] of Object.entries(KINDS)) {
  test(name, async () => {
    for (const write of [csv, jsonLines]) {
      const { tags, problems } = await read(write(rows));
      assert.deepEqual([stepsOf(tags), problems], [expected, []], write.name);
    }
  });
}

test('results without a step are not piled up at the end of training', async () => {
  const rows = [...range(2, (i) => ({ step: i, loss: 1 })), ...range(2, (i) => ({ epoch: i, acc: 1 }))];
  assert.match((await read(jsonLines(rows))).problems.join(), /line 4: skipped a row whose "step" is missing/);
});

test('the chosen step column is drawn as it is written', async () => {
  const rows = [1, 2].flatMap((epoch) => [
    train(10, { epoch, seed: 4 }),
    train(20, { epoch, seed: 4 }),
    val(7, { epoch, seed: 4 }),
  ]);
  const steps = async (stepColumn) => {
    const { runs } = await load({ path: 't', bytes: Buffer.from(csv(rows)) }, { stepColumn });
    return [stepsOf(runs.t).loss, stepsOf(runs.t).acc];
  };
  assert.deepEqual(await steps('step'), [
    [10, 20, 10, 20],
    [7, 7],
  ]);
  assert.deepEqual(await steps('seed'), [
    [4, 4, 4, 4],
    [4, 4],
  ]);
});

test('validation rows with a step column of their own are placed at the latest training step', async () => {
  const train = (step) => ({ 'train/step': step, 'train/loss': 1 });
  const validate = (step) => ({ 'eval/step': step, 'eval/acc': 1 });
  const rows = [train(10), train(20), validate(1), train(30), train(40), validate(2)];
  for (const text of [csv(rows), jsonLines(rows)]) {
    const { tags, problems } = await read(text);
    assert.deepEqual(
      [stepsOf(tags)['train/loss'], stepsOf(tags)['eval/acc'], problems],
      [[10, 20, 30, 40], [20, 40], []],
    );
  }
});

test("Sacred's NumPy numbers are numbers", async () => {
  const values = [0.5, 0.25].map((value) => ({ dtype: 'float64', 'py/object': 'numpy.float64', value }));
  const { tags, problems } = await read(
    JSON.stringify({ acc: { steps: [5], values: [1] }, loss: { steps: [10, 20], values } }),
  );
  assert.deepEqual(
    [tags, problems],
    [
      {
        acc: [[5, 1]],
        loss: [
          [10, 0.5],
          [20, 0.25],
        ],
      },
      [],
    ],
  );
});

test('a chart from W&B needs no extremes', async () => {
  const { runs } = await read('"Step","a - loss","b - loss"\n"0","1","2"\n');
  assert.deepEqual(runs, { a: { loss: [[0, 1]] }, b: { loss: [[0, 2]] } });
});
