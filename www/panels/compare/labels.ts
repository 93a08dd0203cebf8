/** Labels for a comparison, and the accuracy that they give. */
import { messageOf } from '../../base/errors.js';
import { shapeText } from '../../lib/tensor/check.js';
import { toFloat64Array } from '../../lib/tensor/create.js';
import { measure } from '../../lib/tensor/metrics.js';
import type { TaskContext } from '../../protocol/task.js';
import { LABEL_NAME } from '../shared/array-names.js';
import { isFolder, loadSide, type Source, stem } from './load.js';
import type { Output, OutputSummary } from './pair.js';

export interface Labelled {
  summaries: OutputSummary[];
  /** The class numbers, in the order of the compared samples. */
  labels?: Float64Array;
  note?: string;
}

/** `compared` is `reference` less the samples that the candidate lacks. Labels that do not fit only cost a note. */
export async function applyLabels(
  context: TaskContext,
  source: Source | undefined,
  outputs: readonly Output[],
  [reference, compared]: [Source, Source],
): Promise<Labelled> {
  const summaries = outputs.map((output) => output.summary);
  if (!source || outputs.length === 0) return { summaries };
  try {
    const labels = select(await readLabels(context, source), source, reference, compared);
    const highest = labels.reduce((highest, label) => Math.max(highest, label), 0);
    const fitted = outputs.map(({ summary, x, y }): OutputSummary => {
      const classes = x.shape.findLast((length) => length > 1) ?? 1;
      if (classes < 2 || highest >= classes || classes * labels.length !== x.data.length) return summary;
      return { ...summary, accuracy: [measure('top1Accuracy', x, labels), measure('top1Accuracy', y, labels)] };
    });
    if (fitted.some((summary) => summary.accuracy)) return { summaries: fitted, labels };
    throw new Error(`no output has shape ${shapeText([labels.length, 'classes'])} with more than ${highest} classes`);
  } catch (error) {
    return { summaries, note: `The labels in ${source.id} give no accuracy: ${messageOf(error)}.` };
  }
}

async function readLabels(context: TaskContext, source: Source): Promise<Float64Array> {
  const arrays = [...(await loadSide(context, source)).arrays];
  const array = (arrays.length === 1 ? arrays[0] : arrays.find(([name]) => LABEL_NAME.test(name)))?.[1];
  if (typeof array !== 'object') throw new Error(array ?? 'none of its arrays is named "labels"');
  const labels = toFloat64Array(array);
  if (!labels.every(Number.isInteger)) throw new Error('they are not all whole numbers');
  return labels;
}

/** The labels of the compared samples. A folder of labels goes by its own file names, and a file by the reference's. */
function select(labels: Float64Array, source: Source, reference: Source, compared: Source): Float64Array {
  if (!isFolder(compared)) return labels;
  for (const { paths } of [source, reference]) {
    const positions = new Map(paths.map((path, i) => [stem(path), i]));
    if (paths.length === labels.length && compared.paths.every((path) => positions.has(stem(path)))) {
      return Float64Array.from(compared.paths, (path) => labels[positions.get(stem(path))!]);
    }
  }
  return labels;
}
