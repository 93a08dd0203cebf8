// The demo's samples. Links to them are out in the world, so a name never changes.
import { seeds, SPIKE, spike, sweep } from './synthetic.mjs';

/**
 * @typedef {object} Made
 * @property {string | string[] | ((folder: string) => void)} from A folder, files to put in one, or what writes the logs.
 * @property {Partial<import('../www/viewer/model/view.js').View>} view
 * @typedef {Omit<import('../www/export/document.js').Sample, 'src' | 'view'> & Made} Sample
 */

const SYNTHETIC = 'Synthetic data';
const DIGITS = 'Real training on digits';
export const CREDIT =
  'The digits are from the UCI data set of handwritten digits, by Alpaydin and Kaynak, under CC BY 4.0.';
const ROUNDS = 'client_work/eval/current_round_metrics';

/** @type {Sample[]} */
export const SAMPLES = [
  {
    name: 'spike',
    title: 'Why did the loss spike?',
    about: 'Two language models, with a gradient norm for each layer.',
    hint: 'Click the tip of the spike to list what else jumped at that step.',
    origin: SYNTHETIC,
    from: spike,
    view: {
      tab: 'pinned',
      pins: ['scalar:train/loss', 'scalar:optimizer/learning_rate'],
      smoothing: 0,
      marks: [{ step: SPIKE.step, text: 'What happened here?' }],
    },
  },
  {
    name: 'sweep',
    title: 'Which hyperparameter matters?',
    about: 'A sweep of 32 trials over four settings.',
    hint: 'Click another setting under Importance to plot the loss against it.',
    origin: SYNTHETIC,
    from: sweep,
    view: { tab: 'runs', target: 'min:val/loss', sortBy: 'min:val/loss', scatterOf: '*' },
  },
  {
    name: 'seeds',
    title: 'Which algorithm really wins?',
    about: 'Three algorithms in two environments, five seeds each.',
    hint: "Choose Table of scores in a chart's menu to see which lead is more than luck.",
    origin: SYNTHETIC,
    from: seeds,
    view: { tab: 'tag:eval', facetBy: 'env', groupBy: 'hparam', groupKey: 'algorithm', bootstrap: true },
  },
  {
    name: 'network',
    title: 'What has the network learned?',
    about: "A small PyTorch network's embedding of digits, and its graph.",
    hint: 'Drag the step back to see the digits mix, click one for its neighbours, then open Graph.',
    origin: DIGITS,
    from: 'demo/network',
    view: { tab: 'projector' },
  },
  {
    name: 'federated',
    title: 'Does server momentum help?',
    about: 'Federated rounds with and without it, three seeds each.',
    hint: 'Hover over a chart to compare fedavgm, which has it, with fedavg. Each band spans one standard deviation of the seeds.',
    origin: DIGITS,
    from: 'tests/fixtures/corpus/logs/tff-fedavg',
    view: {
      tab: 'pinned',
      pins: ['loss', 'sparse_categorical_accuracy'].map((name) => `scalar:${ROUNDS}/${name}`),
      groupBy: 'seed',
    },
  },
  {
    name: 'compare',
    title: 'What did quantising cost?',
    about: "A quantised classifier's outputs against those of its float original.",
    hint: 'Compare the two accuracies, then drag the slider under the histogram to see which samples fail first.',
    origin: DIGITS,
    from: ['float.npz', 'quantized.npz', 'labels.npy'].map((name) => `tests/fixtures/vectors/samples/digits-${name}`),
    view: { tab: 'compare' },
  },
  {
    name: 'splits',
    title: 'Where should the tree split?',
    about: "One batch of a boosted tree's gradients.",
    hint: "Raise L2 to see the best split of node 3 move, or pick another node for its features' gains.",
    origin: DIGITS,
    from: ['tests/fixtures/vectors/samples/boosting-batch.npz'],
    view: { tab: 'splits' },
  },
  {
    name: 'pipeline',
    title: 'Why is the input pipeline slow?',
    about: 'Snapshots of three tf.data pipelines.',
    hint: "Raise the slow stage's parallelism, and watch the predicted rate.",
    origin: 'Real snapshots of synthetic pipelines',
    from: ['slow_parallel_map', 'well_tuned', 'zip_one_slow_branch'].map(
      (name) => `tests/fixtures/pipelines/${name}.pb`,
    ),
    view: { tab: 'pipeline' },
  },
];

/** These are not offered, but links to them still open. */
export const UNLISTED = [{ name: 'pytorch', from: 'tests/fixtures/corpus/logs/pytorch' }];
