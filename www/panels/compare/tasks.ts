/** Everything that the Compare panel shows. Each stage is kept, so moving the threshold only counts again. */
import { messageOf } from '../../base/errors.js';
import {
  countPasses,
  type Distribution,
  type ErrorMetric,
  errorSpread,
  type Figures,
  type SampleValues,
  sampleValues,
  type Spread,
  tolerated,
} from '../../lib/tensor/comparison.js';
import type { DType, Tensor } from '../../lib/tensor/types.js';
import type { TaskContext } from '../../protocol/task.js';
import { Recent } from '../shared/recent.js';
import { analyse, type Analysis, type Subject } from './analyse.js';
import { labelOf } from './labels.js';
import type { ArrayFiles } from './load.js';
import { type Output, sampleName } from './measure.js';
import type { Remarks } from './remarks.js';
import { type Precision, TOLERANCES } from './tolerance.js';

export type { Distribution, ErrorMetric };

const BINS = 40;
const WORST_SAMPLES = 10;
const VALUES_SHOWN = 10;

interface Standard {
  metric: ErrorMetric;
  /** Whose tolerance applies to every output, in place of its own. */
  precision?: Precision;
}

/** A setting that is absent or names nothing gets a default. */
export interface CompareQuestion extends Subject, Standard {
  output?: string;
  threshold?: number;
  sample?: number;
}

export interface OutputSummary {
  name: string;
  /** With samples first. Null stands for a length that differs between them. */
  shape: (number | null)[];
  /** The candidate's and the reference's, as stored. */
  dtypes: [DType, DType];
  figures: Figures;
  top1Agreement?: number;
  /** The candidate's and the reference's, if the labels fit this output. */
  accuracy?: [number, number];
  precision: Precision;
  /** The error that this precision allows, and how many samples are below it. */
  tolerance: number;
  passed: number;
  total: number;
  leftOut: number;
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

export interface Comparison extends Pick<Remarks, 'pairing' | 'warnings' | 'skipped' | 'questions' | 'orderQuestion'> {
  /** The id of the candidate. */
  candidate: string;
  /** The worst first. */
  outputs: OutputSummary[];
  detail?: OutputDetail;
}

/** One candidate among several. */
export interface Standing {
  id: string;
  worst?: OutputSummary;
  accuracy?: [number, number];
  /** What a look at it would add to the figures. */
  caveat?: string;
}

const analyses = new Recent<Analysis>();
const summaries = new Recent<OutputSummary[]>();
const spreads = new Recent<Spread>();
const samples = new Recent<SampleValues>();
let standings = new Map<string, Standing>();

function keyOf(context: TaskContext, { candidate, reference, labels, answers, inOrder }: Subject): string {
  const versioned = (files?: ArrayFiles) => files && [files, files.members.map(({ path }) => context.version(path))];
  return JSON.stringify([versioned(candidate), versioned(reference), versioned(labels), answers, inOrder]);
}

export async function compare(context: TaskContext, question: CompareQuestion): Promise<Comparison> {
  const { metric, precision } = question;
  const analysis = await analyses.get([keyOf(context, question)], () => analyse(context, question));
  const outputs = await summaries.get([analysis, metric, precision], () => summarise(analysis, question));
  const overview = { ...analysis.remarks, candidate: question.candidate.id, outputs };
  const named = (name?: string) => analysis.outputs.find((output) => output.name === name);
  // A view that has a threshold or a sample, but names no output, means the first.
  const isTuned = question.threshold !== undefined || question.sample !== undefined;
  const output = named(question.output) ?? (isTuned ? analysis.outputs.at(0) : named(outputs.at(0)?.name));
  if (!output) return overview;

  const { errors } = output.samples[metric];
  const { distribution, worst } = await spreads.get([output, metric], () =>
    errorSpread(errors, { bins: BINS, worst: WORST_SAMPLES }),
  );
  const threshold = question.threshold ?? outputs.find(({ name }) => name === output.name)!.tolerance;
  const sample = worst.find((index) => index === question.sample) ?? worst[0];
  const accuracy = analysis.accuracies.get(output);
  const detail: OutputDetail = {
    name: output.name,
    metric,
    distribution,
    threshold,
    passed: countPasses(errors, threshold),
    total: errors.length,
    worst: worst.map((index) => ({
      index,
      name: sampleName(output, index),
      error: errors[index],
      label: accuracy && labelOf(output, accuracy, index),
    })),
    sample,
    values: await samples.get([output, sample], () => valuesOf(output, sample)),
  };
  return { ...overview, detail };
}

/** How each of several candidates does. Only their figures are kept. */
export async function rank(
  context: TaskContext,
  candidates: ArrayFiles[],
  question: Omit<Subject, 'candidate'> & Standard,
): Promise<Standing[]> {
  const known = standings;
  const found = new Map<string, Standing>();
  for (const candidate of candidates) {
    const subject = { ...question, candidate };
    const key = [keyOf(context, subject), question.metric, question.precision].join();
    found.set(key, known.get(key) ?? (await standingOf(context, subject)));
  }
  standings = found;
  return [...found.values()];
}

async function standingOf(context: TaskContext, subject: Subject & Standard): Promise<Standing> {
  const { id } = subject.candidate;
  try {
    const analysis = await analyse(context, subject);
    const outputs = summarise(analysis, subject);
    const { questions, orderQuestion, warnings, skipped } = analysis.remarks;
    const isAsking = questions.some(({ isOpen }) => isOpen) || (orderQuestion !== undefined && !subject.inOrder);
    const caveat = isAsking
      ? 'has a question'
      : skipped.length
        ? 'not compared in full'
        : warnings.length
          ? 'has a warning'
          : undefined;
    return { id, worst: outputs.at(0), accuracy: outputs.find(({ accuracy }) => accuracy)?.accuracy, caveat };
  } catch (error) {
    return { id, caveat: messageOf(error) };
  }
}

function valuesOf({ isStacked, pieces }: Output, sample: number): SampleValues {
  if (isStacked) return sampleValues(pieces[0].x, pieces[0].y, sample, VALUES_SHOWN);
  const alone = (tensor: Tensor): Tensor => ({ ...tensor, shape: [1, ...tensor.shape] });
  return sampleValues(alone(pieces[sample].x), alone(pieces[sample].y), 0, VALUES_SHOWN);
}

function shapeOf({ isStacked, pieces }: Output): (number | null)[] {
  const { shape } = pieces[0].y;
  const common = shape.map((length, axis) => (pieces.every(({ y }) => y.shape[axis] === length) ? length : null));
  return isStacked ? shape : [pieces.length, ...common];
}

/** The worst output has the largest share of failing samples, and then the lowest signal to noise ratio. */
function summarise({ outputs, accuracies }: Analysis, standard: Standard): OutputSummary[] {
  const rows = outputs.map((output): OutputSummary => {
    const { name, figures, top1Agreement, leftOut } = output;
    const { errors, size } = output.samples[standard.metric];
    const precision = standard.precision ?? output.precision;
    const tolerance = tolerated(standard.metric, size, TOLERANCES[precision]);
    const accuracy = accuracies.get(output);
    return {
      name,
      shape: shapeOf(output),
      dtypes: [output.candidate.dtype!, output.reference.dtype!],
      figures,
      top1Agreement,
      accuracy: accuracy && [accuracy.candidate, accuracy.reference],
      precision,
      tolerance,
      passed: countPasses(errors, tolerance),
      total: errors.length,
      leftOut,
    };
  });
  return rows.sort((a, b) => a.passed / a.total - b.passed / b.total || a.figures.sqnrDb - b.figures.sqnrDb || 0);
}
