/** Precision-recall curves as a figure. */
import type { PrCurve } from '../../../protocol/data.js';
import type { Figure, Shape } from '../../charts/figure.js';
import { type Ink, runColor } from '../../model/colors.js';

export interface LabelledCurve {
  label: string;
  color: number;
  /** Whether it stands out. If none does, all are drawn alike. */
  lit: boolean;
  curve: PrCurve;
}

/** Where nothing is predicted positive, precision means nothing. */
export function definedPrecision({ tp, fp, precision }: PrCurve): Float64Array {
  return precision.map((value, i) => (tp[i] + fp[i] > 0 ? value : NaN));
}

export function prFigure(curves: LabelledCurve[], ink: Ink): Figure {
  const anyLit = curves.some(({ lit }) => lit);
  const shapes = curves.flatMap(({ color, lit, curve }): Shape[] => {
    const paint = { color: runColor(color, ink.dark), alpha: lit || !anyLit ? 1 : 0.16 };
    const points = { x: curve.recall, y: definedPrecision(curve) };
    // A curve may be a single point.
    return [
      { type: 'stroke', points, width: lit ? 2.5 : 1.5, ...paint },
      { type: 'marks', glyph: 'dot', at: [[points.x[0], points.y[0]]], ...paint },
    ];
  });
  const legend = curves.map(({ label, color }) => ({ label, color: runColor(color, ink.dark) }));
  const ends = { min: -0.02, max: 1.02 };
  return { x: { ...ends, label: 'Recall' }, y: { ...ends, label: 'Precision' }, shapes, legend, notes: [] };
}
