/** Measures a paired output, unless its numbers are not yet on one scale. Then it asks. */
import { count, formatNumber } from '../../base/format.js';
import { errorSpread, type Extent, type Figures, type Measured, measureOutput } from '../../lib/tensor/comparison.js';
import { isInteger } from '../../lib/tensor/dtype.js';
import { top1Agreement } from '../../lib/tensor/metrics.js';
import { type Side, WHOLE } from './load.js';
import { NOT_SCORES_NAME, precisionsApart, someOf } from './names.js';
import type { Paired, Sides } from './pair.js';
import type { ArrayQuestion, Remarks } from './remarks.js';
import type { Held } from './scales.js';
import { coarsest, type Precision, precisionOf } from './tolerance.js';

/** Fewer values than this may show any pattern by chance. */
const ENOUGH_VALUES = 16;
/** A sample whose error is this many times the 95th percentile is worth a look, even within tolerance. */
const OUTLIER = 20;
const ROLES = ['candidate', 'reference'] as const;

type Role = (typeof ROLES)[number];

export interface Output extends Paired, Measured {
  isStacked: boolean;
  /** The coarsest that its dtypes and its sources' names speak of. */
  precision: Precision;
  /** Absent if it cannot be class scores. */
  top1Agreement?: number;
}

export const sampleName = ({ isStacked, pieces }: Output, index: number): string =>
  isStacked ? String(index) : pieces[index].sample;

/** Undefined while a question about it is open. */
export function measure(paired: Paired, sides: Sides<Side>, remarks: Remarks): Output | undefined {
  const isStacked = paired.pieces[0].sample === WHOLE;
  const measured = measureOutput(paired.pieces, isStacked);
  const questions = ROLES.flatMap((role) => questionAbout(role, paired, measured.figures, sides[role]) ?? []);
  remarks.questions.push(...questions);
  if (questions.some(({ isOpen }) => isOpen)) return undefined;

  const stored = ROLES.map((role) => precisionOf(paired[role].dtype!));
  const named = precisionsApart(sides.candidate.files.title, sides.reference.files.title);
  const holdsIds =
    ROLES.some((role) => isPlainInteger(paired[role])) && ROLES.every((role) => measured.figures[role].whole);
  const precision = holdsIds ? 'exact' : coarsest([...stored, ...named]);
  const output = {
    ...paired,
    ...measured,
    isStacked,
    precision,
    top1Agreement: holdsIds ? undefined : agreement(paired, isStacked),
  };
  for (const role of ROLES) noteScaling(role, paired[role], remarks);
  noteDoubts(output, remarks);
  return output;
}

const isPlainInteger = ({ dtype, scaledBy, answer }: Held) =>
  !dtype!.includes('float') && (!scaledBy || answer?.scale === 1);

function agreement({ name, pieces }: Paired, isStacked: boolean): number | undefined {
  let rows = 0;
  let same = 0;
  for (const { x, y } of pieces) {
    const classes = x.shape.length > Number(isStacked) ? x.shape.at(-1)! : 1;
    if (classes < 2 || NOT_SCORES_NAME.test(name)) return undefined;
    rows += x.data.length / classes;
    same += Math.round((top1Agreement(x, y) * x.data.length) / classes);
  }
  return same / rows;
}

/** Whether a side looks like raw quantised values beside the other. */
function lacksScale(role: Role, paired: Paired, figures: Figures): boolean {
  const otherRole = role === 'candidate' ? 'reference' : 'candidate';
  const own = paired[role];
  const other = paired[otherRole];
  if (own.scaledBy || !figures[role].whole || figures.identical) return false;
  const isLarger = (role === 'candidate' ? figures.gain : 1 / figures.gain) > 2 && figures.pairs >= ENOUGH_VALUES;
  if (!isInteger(own.dtype!)) return own.dtype !== 'bool' && !figures[otherRole].whole && isLarger;
  if (!figures[otherRole].whole) return true;
  const isNarrow = /int(8|16)$/.test(own.dtype!);
  if (!isInteger(other.dtype!)) return isNarrow && isLarger;
  if (other.scaledBy) return isNarrow && other.answer === undefined;
  // The same model has zero points 128 apart as int8 and as uint8.
  return (
    role === 'candidate' && own.dtype !== other.dtype && [own, other].every(({ dtype }) => dtype!.endsWith('int8'))
  );
}

function questionAbout(role: Role, paired: Paired, figures: Figures, { files }: Side): ArrayQuestion | undefined {
  const held = paired[role];
  const { name, dtype, from, axes, misfit } = held;
  const answer = held.answer ?? { source: files.id, output: name };
  const subject = `${name} in ${files.title}`;
  if (axes && answer.scale === undefined) {
    const text = `The scales of ${subject} fit more than one of its axes. Which do they run along?`;
    return { answer, isOpen: !held.scaledBy, text, wants: 'axis', axes };
  }
  if (answer.scale !== undefined)
    return { answer, isOpen: !held.scaledBy, text: `The scale of ${subject}:`, wants: 'scale' };
  if (lacksScale(role, paired, figures)) {
    const holds = isInteger(dtype!) ? `is ${dtype}` : 'holds only whole numbers';
    const text = `${subject} ${holds}, and ${misfit ?? 'its scale is missing'}. What are its scale and zero point?`;
    const swapped = () =>
      measureOutput(
        paired.pieces.map(({ x, y }) => ({ x: y, y: x })),
        false,
      ).figures;
    return { answer, isOpen: true, text, wants: 'scale', fit: fitOf(role === 'candidate' ? figures : swapped()) };
  }
  if (answer.zeroPoint !== undefined)
    return { answer, isOpen: false, text: `The zero point of ${subject}:`, wants: 'zeroPoint' };
  const isShifted =
    figures.pairs >= ENOUGH_VALUES && Math.abs(figures.bias) > 0.9 * figures.meanAbsoluteError && figures.sqnrDb < 30;
  if (held.scaledBy && !from.zeroPoint && !from.pair && isShifted) {
    const text = `${subject} has a scale but no zero point, and 0 leaves its values shifted. What is its zero point?`;
    return { answer, isOpen: true, text, wants: 'zeroPoint' };
  }
  return undefined;
}

function fitOf({ fittedScale, fittedZeroPoint }: Figures): ArrayQuestion['fit'] {
  const fit = { scale: Number(fittedScale.toPrecision(4)), zeroPoint: Math.round(fittedZeroPoint) + 0 };
  return fit.scale > 0 && Number.isFinite(fit.scale + fit.zeroPoint) ? fit : undefined;
}

function noteScaling(role: Role, { name, from, answer, scaledBy }: Held, remarks: Remarks): void {
  if (!scaledBy || answer?.scale !== undefined) return;
  const arrays = [from.scale, from.zeroPoint, from.pair].filter(Boolean).join(' and ');
  const each = scaledBy === 'tensor' ? '' : `, for each ${scaledBy}`;
  remarks.pairing.push(`The ${role}'s ${name} is dequantised by ${arrays}${each}.`);
}

const isWithinOne = ({ lowest, highest }: Extent) => lowest >= 0 && highest <= 1 && highest > lowest;
const isFarOutside = ({ lowest, highest }: Extent) => lowest < -0.5 || highest > 2;

/** Says what is left out of the figures, and when the error looks like a mistake in saving and not like noise. */
function noteDoubts(output: Output, remarks: Remarks): void {
  const { name, figures, samples } = output;
  if (figures.notFinite > 0) {
    const broken = [...samples.meanAbsoluteError.errors.keys()].filter((i) =>
      Number.isNaN(samples.meanAbsoluteError.errors[i]),
    );
    const where = `${count(broken.length, 'sample')}: ${someOf(broken.map((index) => sampleName(output, index)))}`;
    remarks.warn(
      `${name} has ${count(figures.notFinite, 'NaN or infinite value')}, in ${where}. Such samples fail, and the figures cover the other values.`,
    );
  }
  const areRaw = ROLES.every((role) => output[role].dtype!.endsWith('int8') && !output[role].scaledBy);
  if (areRaw && !figures.identical) {
    remarks.warn(
      `${name} has 8-bit integers and no scale on both sides. They are compared as stored, which holds only if both have the same scale.`,
    );
  }
  if (figures.pairs < ENOUGH_VALUES || output.precision === 'exact') return;
  const { distribution, worst } = errorSpread(samples.meanAbsoluteError.errors, { bins: 1, worst: 1 });
  const excess = distribution.largest / distribution.percentile95;
  if (figures.notFinite === 0 && excess > OUTLIER && excess < Infinity) {
    remarks.warn(
      `Sample ${sampleName(output, worst[0])} of ${name} stands out: its error is ${formatNumber(excess, 2)} times the 95th percentile.`,
    );
  }
  const probabilities = ROLES.find((role, i) => isWithinOne(figures[role]) && isFarOutside(figures[ROLES[1 - i]]));
  if (figures.cosineSimilarity > 0.95 && (figures.gain > 1.5 || figures.gain < 1 / 1.5)) {
    remarks.warn(
      `${name} is about ${formatNumber(figures.gain, 3)} times the reference throughout. Is a scale missing, or applied twice?`,
    );
  } else if (probabilities && figures.sqnrDb < 6) {
    remarks.warn(
      `Only the ${probabilities}'s ${name} lies between 0 and 1. Has one side been through a softmax or a sigmoid?`,
    );
  } else if (figures.sqnrDb < 0 && figures.cosineSimilarity < 0.3) {
    remarks.warn(
      `${name} bears no likeness to the reference. Do both sides hold the same output, with samples in the same order?`,
    );
  }
}
