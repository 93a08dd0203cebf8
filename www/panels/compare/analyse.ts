/** From two sources to their measured outputs. */
import { messageOf } from '../../base/errors.js';
import type { TaskContext } from '../../protocol/task.js';
import { accuracies, type Accuracy } from './labels.js';
import { type ArrayFiles, loadSide, type Side } from './load.js';
import { measure, type Output } from './measure.js';
import { isLabelName } from './names.js';
import { pairNames, pairSamples, rosterOf, type Sides } from './pair.js';
import { Remarks } from './remarks.js';
import { type Answer, realArrays } from './scales.js';

export interface Subject extends Sides<ArrayFiles> {
  labels?: ArrayFiles;
  answers: Answer[];
  /** Whether the user says that samples whose names do not match go together in order. */
  inOrder: boolean;
}

export interface Analysis {
  /** In the reference's order. */
  outputs: Output[];
  accuracies: Map<Output, Accuracy>;
  remarks: Remarks;
}

export async function analyse(context: TaskContext, subject: Subject): Promise<Analysis> {
  const { answers, inOrder, labels } = subject;
  const remarks = new Remarks();
  const analysis: Analysis = { outputs: [], accuracies: new Map(), remarks };
  const sides = {
    candidate: await loadSide(context, subject.candidate),
    reference: await loadSide(context, subject.reference),
  };
  const roster = rosterOf(sides, inOrder, remarks);
  if (roster === null) return analysis;

  const arrays = { candidate: realArrays(sides.candidate, answers), reference: realArrays(sides.reference, answers) };
  for (const pair of pairNames(arrays, remarks)) {
    const paired = pairSamples(pair, sides, { roster, inOrder }, remarks);
    const output = paired && measure(paired, sides, remarks);
    // Labels that were saved with both sides are no output. Those that differ are, as a detector's.
    if (output && !(isLabelName(output.name) && output.figures.identical)) analysis.outputs.push(output);
  }
  if (!labels) return analysis;

  const carrier = Object.values<Side>(sides).find(({ files }) => files.id === labels.id);
  if (carrier && analysis.outputs.some(({ name }) => isLabelName(name))) {
    remarks.warn(
      'The two sides have different labels, so these give no accuracy. Are their samples in the same order?',
    );
    return analysis;
  }
  try {
    analysis.accuracies = accuracies(
      carrier ?? (await loadSide(context, labels)),
      analysis.outputs,
      { roster, inOrder },
      remarks,
    );
  } catch (error) {
    remarks.warn(`The labels give no accuracy: ${messageOf(error)}.`);
  }
  return analysis;
}
