/** What the names of files and arrays say about them. The panels use this too, so it imports no code. */
import type { Attachment } from '../../protocol/state.js';

export const LABEL_NAME = /(^|[^a-z])(labels?|targets?|(ground)?.?truths?|y.?(true|test))($|[^a-z])/i;

/** The inputs of the aggregation kernel. */
export const BATCH_ARRAYS = [
  'nodeIds',
  'gradients',
  'hessians',
  'featureIndices',
  'featureValues',
  'featureShape',
  'maxSplits',
  'numBuckets',
] as const;

/** Python's spelling of a name. */
export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Whether a file is meant as a boosting batch. It may still lack an array, which the Splits panel then names. */
export function isBatch(file: Attachment): boolean {
  const names = new Set(file.arrays.map(snakeCase));
  return BATCH_ARRAYS.filter((name) => names.has(snakeCase(name))).length > BATCH_ARRAYS.length / 2;
}

export const isComparable = (file: Attachment): boolean =>
  (file.kind === 'npy' || file.kind === 'npz') && !isBatch(file);
