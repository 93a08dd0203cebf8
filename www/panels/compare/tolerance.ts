/** How far a model of each precision may stray from its original. */
import type { DType } from '../../lib/tensor/types.js';

/**
 * As a share of the reference's typical size, from the strictest. Rounding adds up through a network's layers, so each
 * is well above one rounding step.
 */
export const TOLERANCES = {
  exact: 0,
  float64: 1e-9,
  float32: 1e-4,
  int16: 0.005,
  float16: 0.01,
  bfloat16: 0.03,
  int8: 0.05,
  float8: 0.1,
  int4: 0.2,
};

export type Precision = keyof typeof TOLERANCES;

export const isPrecision = (value: unknown): value is Precision => Object.hasOwn(TOLERANCES, String(value));

export const toleranceText = (precision: Precision): string =>
  `${Number((100 * TOLERANCES[precision]).toPrecision(3))}%`;

/** Of an array that stands for real numbers, as it is stored. */
export function precisionOf(dtype: DType): Precision {
  if (dtype.includes('float')) return dtype as Precision;
  return dtype.endsWith('int8') ? 'int8' : 'int16';
}

export const coarsest = (precisions: readonly Precision[]): Precision =>
  precisions.reduce((a, b) => (TOLERANCES[b] > TOLERANCES[a] ? b : a));
