// Does the advice on tf.data pipelines come true? Plants a bottleneck in real TensorFlow, follows the advice on its
// snapshot, and measures again. Pipelines that compute need an idle machine.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { python } from '../measure.mjs';

/** @type {typeof import('../../www/lib/pipelines.js')} */
const { analyzePipeline, decodeModelProto } = await import(new URL('../../dist/index.js', import.meta.url).href);

/** @typedef {import('../../www/lib/pipelines.js').PipelineAnalysis} Analysis */
/** @typedef {{ title: string, work: 'waits' | 'computes', rate: number }} Run */

const PROGRAM = readFileSync(new URL('../planted.py', import.meta.url), 'utf8');
const MOST_ERROR_PERCENT = 35;

/**
 * @param {string} folder
 * @param {string} stage
 * @returns {{ version: string, runs: Run[] } | undefined}
 */
function measure(folder, stage) {
  const output = python(PROGRAM, [folder, stage]);
  return output === undefined ? undefined : JSON.parse(output);
}

/**
 * The advice as it is printed, with the node that it names found by its place in the graph, as a reader finds it.
 * @param {Analysis} analysis
 */
function instructions({ advice, nodes }) {
  const steps = nodes.filter(({ name }) => /^(Parallel)?(Map|Interleave)/.test(name)).map(({ nodeId }) => nodeId);
  return advice.map(({ nodeId, text, code }) => ({ text, code, step: steps.findIndex((id) => id === nodeId) }));
}

/** @param {Analysis} analysis */
function summarizeAdvice({ advice }) {
  const calls = advice.flatMap(({ parallelism }) => parallelism ?? []);
  const pool = advice.flatMap(({ threadPoolSize }) => (threadPoolSize ? [`pool of ${threadPoolSize}`] : []));
  return [...(calls.length > 0 ? [`${calls.join(' and ')} calls`] : []), ...pool].join(', ') || 'none';
}

/**
 * @param {Analysis} analysis
 * @param {Run} before
 * @param {Run} after
 */
function compare(analysis, before, after) {
  const last = analysis.advice.findLast((item) => item.estimatedSpeedup);
  const promised = (before.work === 'waits' ? last?.estimatedSpeedup : last?.estimatedSpeedupIfComputing) ?? 1;
  const measured = after.rate / before.rate;
  const rates = [analysis.elementsPerSecond, before.rate].map((rate) => rate.toFixed(1));
  const gains = [promised, measured].map((gain) => `${gain.toFixed(1)}×`);
  return {
    cells: [before.title, before.work, ...rates, summarizeAdvice(analysis), ...gains],
    rateError: Math.abs(analysis.elementsPerSecond / before.rate - 1),
    gainError: Math.abs(promised / measured - 1),
  };
}

/**
 * @param {import('../measure.mjs').Report} report
 * @param {string} folder
 */
function check(report, folder) {
  const before = measure(folder, 'before');
  if (!before) return 'The advice on pipelines was not checked: TensorFlow is not installed.';
  const analyses = before.runs.map((_, i) =>
    analyzePipeline(decodeModelProto(readFileSync(join(folder, `before-${i}.pb`)))),
  );
  writeFileSync(join(folder, 'advice.json'), JSON.stringify(analyses.map(instructions)));
  const after = measure(folder, 'after');
  if (!after) throw new Error('The second run of planted.py did not start.');

  const rows = analyses.map((analysis, i) => compare(analysis, before.runs[i], after.runs[i]));
  const errors = {
    'estimated rate': rows.map((row) => row.rateError),
    'promised gain': rows.map((row) => row.gainError),
  };
  for (const [name, values] of Object.entries(errors)) {
    const work = `Largest error of the ${name}, on ${rows.length} pipelines in TensorFlow ${before.version}`;
    report({ work, ours: 100 * Math.max(...values), unit: '%', atMost: MOST_ERROR_PERCENT });
  }
  const head = ['Pipeline', 'Work', 'Estimated /s', 'Measured /s', 'Advice', 'Promised gain', 'Measured gain'];
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.cells)];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/**
 * Returns the table for docs/pipelines.md.
 * @param {import('../measure.mjs').Report} report
 */
export default function (report) {
  const folder = mkdtempSync(join(tmpdir(), 'tensorpane-'));
  try {
    return check(report, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
