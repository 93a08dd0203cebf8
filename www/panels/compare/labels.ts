/** Labels for a comparison, and the accuracy that they give to the outputs that can be class scores. */
import { messageOf } from '../../base/errors.js';
import { count } from '../../base/format.js';
import { shapeText } from '../../lib/tensor/check.js';
import { countHits, extentOf } from '../../lib/tensor/comparison.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import type { Tensor } from '../../lib/tensor/types.js';
import { type Entry, isUnreadable, type Side, WHOLE } from './load.js';
import type { Output } from './measure.js';
import { isLabelName, NOT_SCORES_NAME, SCORES_NAME, someOf, splitModel, stem } from './names.js';
import type { Roster } from './pair.js';
import type { Remarks } from './remarks.js';
import { matchSamples, needsOrder, rowsOf, shareOut } from './samples.js';

/** PyTorch's `ignore_index`. */
const IGNORED = -100;
/** With fewer labels, a good model may still score like chance. */
const ENOUGH_LABELS = 30;

export interface Accuracy {
  candidate: number;
  reference: number;
  /** For each piece of the output that has any. */
  labels: Map<string, Tensor>;
}

interface Scored extends Accuracy {
  counted: number;
  ignored: number;
  /** The share that guessing would get right. */
  chance: number;
  /** Whether the labels use the last class. */
  fillsClasses: boolean;
  cut?: number;
}

export interface Labelling {
  roster: Roster | undefined;
  inOrder: boolean;
}

/** Labels that cannot be read, or do not fit, only cost a warning. */
export function accuracies(
  side: Side,
  outputs: readonly Output[],
  how: Labelling,
  remarks: Remarks,
): Map<Output, Accuracy> {
  const found = new Map<Output, Scored>();
  const eligible = outputs.filter(
    ({ name, precision }) => !NOT_SCORES_NAME.test(name) && (precision !== 'exact' || SCORES_NAME.test(name)),
  );
  const reasons: string[] = [];
  for (const output of eligible) {
    try {
      const scored = score(output, labelsFor(output, side, how, remarks));
      const best = Math.max(scored.candidate, scored.reference);
      const isConvincing = best >= Math.min(2 * scored.chance, (1 + scored.chance) / 2);
      const isPlausible = SCORES_NAME.test(output.name) || (eligible.length === 1 && scored.fillsClasses);
      if (isConvincing || isPlausible) found.set(output, scored);
      else reasons.push(`${output.name} does no better than chance, so it may not be class scores`);
    } catch (error) {
      reasons.push(messageOf(error));
    }
  }
  const { title } = side.files;
  const isAsking = remarks.orderQuestion !== undefined && !how.inOrder;
  if (found.size === 0 && outputs.length > 0 && !isAsking) {
    remarks.warn(`The labels in ${title} give no accuracy: ${reasons.at(0) ?? 'no output can be class scores'}.`);
  }
  const notes = [...found].flatMap(([output, scored]) => notesOn(output, scored, title, remarks));
  remarks.pairing.push(...new Set(notes));
  return found;
}

function notesOn({ name, pieces }: Output, scored: Scored, title: string, remarks: Remarks): string[] {
  const { candidate, reference, chance, counted, ignored, cut, labels } = scored;
  const luck = 2 * Math.sqrt((chance * (1 - chance)) / counted);
  if (counted >= ENOUGH_LABELS && Math.max(candidate, reference) < chance + luck) {
    remarks.warn(
      `Neither side's ${name} does better than chance. Are the labels in ${title} for these samples, in this order?`,
    );
  }
  const unlabelled = pieces.filter(({ sample }) => !labels.has(sample)).map(({ sample }) => sample);
  return [
    ignored > 0 &&
      `Accuracy is over ${count(counted, 'label')}, and leaves out ${ignored.toLocaleString('en-US')} of −100.`,
    unlabelled.length > 0 &&
      `Accuracy leaves out ${count(unlabelled.length, 'sample')} without a label: ${someOf(unlabelled)}.`,
    cut !== undefined && `${name} has one score for each sample, which means class 1 above ${cut}.`,
  ].filter((note) => note !== false);
}

function readable(entries: Iterable<readonly [string, Entry]>): Map<string, Tensor> {
  const all = [...entries];
  const read = all.filter((pair): pair is [string, Tensor] => !isUnreadable(pair[1]));
  const [, first] = all[0];
  if (read.length === 0 && isUnreadable(first)) throw new Error(first.reason);
  return new Map(read);
}

/** A source's labels under the names of their samples, or all under `WHOLE`. */
function labelsIn({ arrays, samples }: Side, roster: Roster | undefined): Map<string, Tensor> {
  const sampleOf = (text: string) => splitModel(stem(text).replace(/\.[a-z]+$/i, '')).rest;
  if (
    roster &&
    !samples &&
    arrays.size > 1 &&
    [...arrays.keys()].some((name) => roster.names.includes(sampleOf(name)))
  ) {
    return readable(Array.from(arrays, ([name, pieces]) => [sampleOf(name), pieces.get(WHOLE)!] as const));
  }
  const name = [...arrays.keys()].find((name) => arrays.size === 1 || isLabelName(name));
  if (name === undefined) throw new Error('none of its arrays is named "labels"');
  const labels = readable(arrays.get(name)!);
  const whole = labels.get(WHOLE);
  if (!roster || !whole) return labels;
  const known = new Set(roster.names);
  const lists = Array.from(arrays.values(), (pieces) => pieces.get(WHOLE)).flatMap((entry) =>
    entry && !isUnreadable(entry) && Array.isArray(entry.data) ? [entry.data.map(sampleOf)] : [],
  );
  const names = lists.find((list) => list.length === whole.shape[0] && list.some((name) => known.has(name)));
  return names ? new Map(names.map((name, row) => [name, rowsOf(whole, row, row + 1)])) : labels;
}

/** The labels for each piece of an output. They follow samples by name or number, and by order only if the user says so. */
function labelsFor(output: Output, side: Side, { roster, inOrder }: Labelling, remarks: Remarks): Map<string, Tensor> {
  const labels = labelsIn(side, roster);
  const whole = labels.get(WHOLE);
  if (output.isStacked || !roster) {
    if (!whole) throw new Error('they are in a file for each sample, and the outputs are not');
    return labels;
  }
  const askOrder = () =>
    remarks.askOrder(
      `The labels in ${side.files.title} do not name their samples. Are they in the order ${someOf(roster.names)}?`,
    );
  if (whole) {
    const shapes = new Map(output.pieces.map(({ sample, y }) => [sample, y.shape]));
    if (needsOrder(roster.names) && shareOut(whole, roster.names, shapes, true)) askOrder();
    const shared = shareOut(whole, roster.names, shapes, inOrder);
    if (!shared)
      throw new Error(
        `shape ${shapeText(whole.shape)} does not tell which are for the ${count(roster.names.length, 'sample')}`,
      );
    return shared;
  }
  const matching = matchSamples(roster.names, [...labels.keys()]);
  if (matching?.by === 'order') askOrder();
  if (!matching || (matching.by === 'order' && !inOrder)) throw new Error('they name other samples');
  return new Map(Array.from(matching.names, ([sample, own]) => [sample, labels.get(own)!]));
}

/** How many classes a piece has scores for, if it has a row for each label. One score stands for two classes. */
function scoresPerRow(scores: Tensor, labels: Tensor, isStacked: boolean): number | undefined {
  const lengths = scores.shape.filter((length) => length > 1);
  const columns = scores.data.length / labels.data.length;
  if (columns > 1) return columns === lengths.at(-1) ? columns : undefined;
  const isColumn = isStacked || scores.shape.at(-1) === 1 ? scores.shape[0] === scores.data.length : false;
  return columns === 1 && (isColumn || scores.data.length === 1) ? 1 : undefined;
}

/** Where one score starts to mean class 1. */
function cutOf({ name, figures: { reference } }: Output): number {
  if (reference.lowest >= 0 && reference.highest <= 1) return 0.5;
  if (/logit/i.test(name)) return 0;
  throw new Error(`${name} has one value for each sample, but is neither between 0 and 1 nor named as logits`);
}

function score(output: Output, labels: Map<string, Tensor>): Scored {
  const hits = { candidate: 0, reference: 0 };
  let counted = 0;
  let total = 0;
  let highest = 0;
  let classes = 0;
  let cut: number | undefined;
  for (const { sample, x, y } of output.pieces) {
    const own = labels.get(sample);
    if (!own) continue;
    const extent = extentOf(own, IGNORED);
    if (!extent.whole) throw new Error('they are not all whole numbers');
    const columns = scoresPerRow(y, own, output.isStacked);
    if (!columns) {
      const shapes = `${output.name} has shape ${shapeText(y.shape)} and the labels ${shapeText(own.shape)}`;
      throw new Error(`${shapes}; expected a class number for each row of scores`);
    }
    if (columns === 1) cut = cutOf(output);
    classes = Math.max(2, columns);
    const stray = extent.lowest < 0 ? extent.lowest : extent.highest;
    if (stray < 0 ? stray > -Infinity : stray >= classes) {
      throw new Error(`${stray} is not one of the ${classes} classes of ${output.name}, and only −100 is left out`);
    }
    const rules = { ignored: IGNORED, cut: cut ?? 0 };
    const ours = countHits(x, own, rules);
    hits.candidate += ours.hits;
    hits.reference += countHits(y, own, rules).hits;
    counted += ours.counted;
    total += own.data.length;
    highest = Math.max(highest, extent.highest);
  }
  if (counted === 0) throw new Error('no sample has a label other than −100');
  return {
    candidate: hits.candidate / counted,
    reference: hits.reference / counted,
    labels,
    counted,
    ignored: total - counted,
    chance: 1 / Math.max(2, highest + 1),
    fillsClasses: highest + 1 === classes,
    cut,
  };
}

/** The label of a sample, if it has exactly one. */
export function labelOf(output: Output, { labels }: Accuracy, index: number): number | undefined {
  const own = labels.get(output.isStacked ? WHOLE : output.pieces[index].sample);
  const expected = output.isStacked ? output.samples.meanAbsoluteError.errors.length : 1;
  if (own?.data.length !== expected) return undefined;
  const row = output.isStacked ? index : 0;
  return toFloat64Array(rowsOf({ ...own, shape: [expected] }, row, row + 1))[0];
}
