/** Labels for a comparison, and the accuracy that they give. */
import { messageOf } from '../../base/errors.js';
import { shapeText } from '../../lib/tensor/check.js';
import { checkLabels, highestLabel, labelledAccuracy } from '../../lib/tensor/comparison.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import type { TaskContext } from '../../protocol/task.js';
import { LABEL_NAME } from '../shared/array-names.js';
import { type ArrayFiles, isFolder, isUnreadable, loadSide, stem } from './load.js';
import type { Output, OutputSummary } from './pair.js';

export interface Labelled {
  summaries: OutputSummary[];
  /** The class numbers, in the order of the compared samples. */
  labels?: Float64Array;
  note?: string;
}

interface Samples {
  reference: ArrayFiles;
  /** The reference less the samples that the candidate lacks. */
  compared: ArrayFiles;
}

/** Labels that cannot be read, or do not fit, only cost a note. */
export async function applyLabels(
  context: TaskContext,
  files: ArrayFiles | undefined,
  outputs: readonly Output[],
  samples: Samples,
): Promise<Labelled> {
  const summaries = outputs.map((output) => output.summary);
  if (!files || outputs.length === 0) return { summaries };
  const without = (reason: string) => ({ summaries, note: `The labels in ${files.id} give no accuracy: ${reason}.` });
  try {
    const labels = select(await readLabels(context, files), files, samples);
    const fitted = outputs.map((output) => withAccuracy(output, labels));
    if (fitted.some((summary) => summary.accuracy)) return { summaries: fitted, labels };
    const shape = shapeText([labels.length, 'classes']);
    return without(`no output has shape ${shape} with more than ${highestLabel(labels)} classes`);
  } catch (error) {
    return without(messageOf(error));
  }
}

function withAccuracy({ summary, x, y }: Output, labels: Float64Array): OutputSummary {
  const accuracy = labelledAccuracy(x, y, labels);
  return accuracy ? { ...summary, accuracy: [accuracy.candidate, accuracy.reference] } : summary;
}

async function readLabels(context: TaskContext, files: ArrayFiles): Promise<Float64Array> {
  const { arrays } = await loadSide(context, files);
  const name = [...arrays.keys()].find((name) => arrays.size === 1 || LABEL_NAME.test(name));
  if (name === undefined) throw new Error('none of its arrays is named "labels"');
  const array = arrays.get(name)!;
  if (isUnreadable(array)) throw new Error(array.reason);
  checkLabels(array);
  return toFloat64Array(array);
}

/** The labels of the compared samples. A folder of labels goes by its own file names, and a file by the reference's. */
function select(labels: Float64Array, files: ArrayFiles, { reference, compared }: Samples): Float64Array {
  if (!isFolder(compared)) return labels;
  for (const { paths } of [files, reference]) {
    const positions = new Map(paths.map((path, i) => [stem(path), i]));
    if (paths.length === labels.length && compared.paths.every((path) => positions.has(stem(path)))) {
      return Float64Array.from(compared.paths, (path) => labels[positions.get(stem(path))!]);
    }
  }
  return labels;
}
