// The runs table and the parallel coordinates open on a result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { importSource } from './source-support.mjs';

const { indexTags, usualMetrics, withNamed } = await importSource(
  'viewer/shell/runs-table/usual-metrics',
  'viewer/model/tags',
);

const tagsOf = (names) => indexTags({ tags: names.map((tag) => ({ tag, kind: 'scalar' })) }, []);
const chosen = (names) => usualMetrics(tagsOf(names), [{ tags: [...names.keys()] }]);

test("of each tool's tags, the scores come first", () => {
  const cases = [
    [
      ['hparam/accuracy', 'train/loss'],
      ['lr', 'steps_per_sec'],
    ],
    [
      ['hparam/final_loss', 'val/loss'],
      ['hparam/train_time', 'train/loss'],
    ],
    [
      ['charts/episodic_return', 'losses/value_loss'],
      ['charts/SPS', 'charts/episodic_length', 'charts/learning_rate'],
    ],
    [
      ['eval/mean_reward', 'train/loss'],
      ['eval/mean_ep_length', 'rollout/ep_rew_mean', 'time/fps', 'train/value_loss'],
    ],
    [
      ['val_loss', 'train_acc'],
      ['epoch', 'hp_metric', 'lr-Adam', 'train_loss_step'],
    ],
    [
      ['eval/loss', 'eval/f1'],
      ['eval/runtime', 'eval/samples_per_second', 'train/epoch', 'train/grad_norm', 'train/loss'],
    ],
    [['ray/tune/mean_accuracy'], ['ray/tune/done', 'ray/tune/iterations_since_restore', 'ray/tune/time_this_iter_s']],
    [['val/dice'], ['amp/loss_scale', 'grad_accum', 'global_step', 'tokens']],
    [['objective'], ['epoch', 'learning_rate', 'throughput']],
  ];
  for (const [wanted, others] of cases) {
    assert.deepEqual(chosen([...others, ...wanted].sort()), wanted);
  }
});

test('a score that few runs have gives way to one that all have', () => {
  const runs = [[0, 1], [1], [1], [1], [1]].map((tags) => ({ tags }));
  assert.equal(usualMetrics(tagsOf(['hparam/loss', 'val/loss']), runs)[0], 'val/loss');
});

test('a stored view keeps the metrics that it sorts by and ends in', () => {
  const tags = tagsOf(['a', 'b', 'c']);
  assert.deepEqual(withNamed(['a'], tags, 'min:c', 'last:b', 'hparam:lr', 'max:gone'), ['a', 'c', 'b']);
});
