/** Everything that the Compare panel shows. Each stage is kept, so moving the threshold only counts again. */
import { tensorsCore } from '../../core/tensors.js';
import { operand } from '../../lib/tensor/check.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { metricCode } from '../../lib/tensor/metrics.js';
import { sliceOf } from '../../lib/tensor/stack.js';
import type { Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';
import { Recent } from '../shared/recent.js';
import { applyLabels, type Labelled } from './labels.js';
import { alignSamples, isFolder, loadSide, type Source, stem } from './load.js';
import { type Output, type OutputSummary, type Pairing, pairOutputs } from './pair.js';

const BINS = 40;
const WORST_SAMPLES = 10;
const VALUES_SHOWN = 10;

export type ErrorMetric = 'meanAbsoluteError' | 'meanSquaredError' | 'maxAbsoluteError';

/** A setting that is absent or names nothing gets a default. */
export interface CompareQuestion {
  candidate: Source;
  reference: Source;
  labels?: Source;
  output?: string;
  metric: ErrorMetric;
  threshold?: number;
  sample?: number;
}

export interface Distribution {
  /** Equal bins from 0 to `largest`. */
  counts: Uint32Array;
  median: number;
  percentile95: number;
  largest: number;
  notFinite: number;
}

export interface SampleValues {
  /** How many values the sample has. */
  size: number;
  /** All of them in order if they are few, and otherwise those that differ most. */
  rows: { index: number[]; x: number; y: number }[];
}

export interface OutputDetail {
  name: string;
  metric: ErrorMetric;
  distribution: Distribution;
  threshold: number;
  passed: number;
  total: number;
  worst: { index: number; name: string; error: number; label?: number }[];
  /** The index of one of `worst`, which `values` are from. */
  sample: number;
  values: SampleValues;
}

export interface Comparison {
  outputs: OutputSummary[];
  skipped: Pairing['skipped'];
  notes: string[];
  detail?: OutputDetail;
}

const pairings = new Recent<Pairing & { compared: Source }>();
const labellings = new Recent<Labelled>();
const spreads = new Recent<{ errors: Float64Array; distribution: Distribution; worst: number[] }>();
const samples = new Recent<SampleValues>();

export async function compare(context: TaskContext, question: CompareQuestion): Promise<Comparison> {
  const { candidate, reference, metric } = question;
  const keyOf = (source?: Source) => source?.paths.map((path) => `${path}\n${context.version(path)}`).join('\n');
  const pairing = await pairings.get([keyOf(candidate), keyOf(reference)], () => load(context, candidate, reference));
  const { outputs, skipped, compared } = pairing;
  const { summaries, labels, note } = await labellings.get([pairing, keyOf(question.labels)], () =>
    applyLabels(context, question.labels, outputs, [reference, compared]),
  );
  const overview = { outputs: summaries, skipped, notes: note ? [...pairing.notes, note] : pairing.notes };
  const output = outputs.find(({ summary }) => summary.name === question.output) ?? outputs.at(0);
  if (!output) return overview;

  const { errors, distribution, worst } = await spreads.get([output, metric], () => spread(output, metric));
  const threshold = question.threshold ?? roundAbove(distribution.percentile95);
  const sample = worst.find((index) => index === question.sample) ?? worst[0];
  const detail: OutputDetail = {
    name: output.summary.name,
    metric,
    distribution,
    threshold,
    passed: errors.reduce((passed, error) => passed + Number(error < threshold), 0),
    total: errors.length,
    worst: worst.map((index) => ({
      index,
      name: isFolder(compared) ? stem(compared.paths[index]) : String(index),
      error: errors[index],
      label: labels?.length === errors.length ? labels[index] : undefined,
    })),
    sample,
    values: await samples.get([output, sample], () => valuesOf(output, sample)),
  };
  return { ...overview, detail };
}

async function load(context: TaskContext, candidate: Source, reference: Source) {
  const notes: string[] = [];
  const [ours, theirs] = alignSamples(candidate, reference, notes);
  const pairing = pairOutputs(await loadSide(context, ours), await loadSide(context, theirs));
  return { ...pairing, notes: [...notes, ...pairing.notes], compared: theirs };
}

function spread({ x, y }: Output, metric: ErrorMetric) {
  const errors = tensorsCore().measureSamples(metricCode(metric), operand(x), operand(y));
  return {
    errors,
    distribution: tensorsCore().errorDistribution(errors, BINS),
    worst: [...tensorsCore().worstSamples(errors, WORST_SAMPLES)],
  };
}

/** The next number of two significant digits. Passing is strict, so an error of 0 needs a threshold above it too. */
function roundAbove(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return unit > 0 ? Number(((Math.floor(value / unit) + 1) * unit).toPrecision(2)) : 1e-6;
}

function valuesOf(output: Output, sample: number): SampleValues {
  const [x, y] = [output.x, output.y].map((whole) => (whole.shape.length ? sliceOf(whole, sample) : whole));
  const size = x.data.length;
  const positions = [...tensorsCore().largestDifferences(operand(x), operand(y), VALUES_SHOWN)];
  if (size <= VALUES_SHOWN) positions.sort((a, b) => a - b);
  const valueAt = (source: Tensor, position: number) =>
    toFloat64Array(sliceOf({ ...source, shape: [size] }, position))[0];
  return { size, rows: positions.map((at) => ({ index: unravel(at, x.shape), x: valueAt(x, at), y: valueAt(y, at) })) };
}

function unravel(position: number, shape: readonly number[]): number[] {
  const index = [...shape];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    index[axis] = position % shape[axis];
    position = Math.floor(position / shape[axis]);
  }
  return index;
}
