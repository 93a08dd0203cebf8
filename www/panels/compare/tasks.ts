/** Everything that the Compare panel shows. Each stage is kept, so moving the threshold only counts again. */
import {
  countPasses,
  type Distribution,
  errorSpread,
  type SampleValues,
  sampleValues,
  type Spread,
} from '../../lib/tensor/comparison.js';
import type { TaskContext } from '../../protocol/task.js';
import { Recent } from '../shared/recent.js';
import { applyLabels, type Labelled } from './labels.js';
import { alignSamples, type ArrayFiles, isFolder, loadSide, stem } from './load.js';
import { type OutputSummary, type Pairing, pairOutputs } from './pair.js';

export type { Distribution };

const BINS = 40;
const WORST_SAMPLES = 10;
const VALUES_SHOWN = 10;

export type ErrorMetric = 'meanAbsoluteError' | 'meanSquaredError' | 'maxAbsoluteError';

/** A setting that is absent or names nothing gets a default. */
export interface CompareQuestion {
  candidate: ArrayFiles;
  reference: ArrayFiles;
  labels?: ArrayFiles;
  output?: string;
  metric: ErrorMetric;
  threshold?: number;
  sample?: number;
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

const pairings = new Recent<Pairing & { compared: ArrayFiles }>();
const labellings = new Recent<Labelled>();
const spreads = new Recent<Spread>();
const samples = new Recent<SampleValues>();

export async function compare(context: TaskContext, question: CompareQuestion): Promise<Comparison> {
  const { candidate, reference, metric } = question;
  const keyOf = (files?: ArrayFiles) => files?.paths.map((path) => `${path}\n${context.version(path)}`).join('\n');
  const pairing = await pairings.get([keyOf(candidate), keyOf(reference)], () => load(context, candidate, reference));
  const { outputs, skipped, compared } = pairing;
  const { summaries, labels, note } = await labellings.get([pairing, keyOf(question.labels)], () =>
    applyLabels(context, question.labels, outputs, { reference, compared }),
  );
  const overview = { outputs: summaries, skipped, notes: note ? [...pairing.notes, note] : pairing.notes };
  const output = outputs.find(({ summary }) => summary.name === question.output) ?? outputs.at(0);
  if (!output) return overview;

  const { x, y } = output;
  const spread = await spreads.get([output, metric], () =>
    errorSpread(metric, x, y, { bins: BINS, worst: WORST_SAMPLES }),
  );
  const { errors, distribution, worst } = spread;
  const threshold = question.threshold ?? spread.threshold;
  const sample = worst.find((index) => index === question.sample) ?? worst[0];
  const detail: OutputDetail = {
    name: output.summary.name,
    metric,
    distribution,
    threshold,
    passed: countPasses(errors, threshold),
    total: errors.length,
    worst: worst.map((index) => ({
      index,
      name: isFolder(compared) ? stem(compared.paths[index]) : String(index),
      error: errors[index],
      label: labels?.length === errors.length ? labels[index] : undefined,
    })),
    sample,
    values: await samples.get([output, sample], () => sampleValues(x, y, sample, VALUES_SHOWN)),
  };
  return { ...overview, detail };
}

async function load(context: TaskContext, candidate: ArrayFiles, reference: ArrayFiles) {
  const aligned = alignSamples(candidate, reference);
  const ours = await loadSide(context, aligned.candidate);
  const theirs = await loadSide(context, aligned.reference);
  const pairing = pairOutputs(ours, theirs);
  return { ...pairing, notes: [...aligned.notes, ...pairing.notes], compared: aligned.reference };
}
