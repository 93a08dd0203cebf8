/** Upright lines at the steps that the user has marked or pinned. */
import { type Axis, formatOn } from '../../charts/axis.js';
import type { Figure, Shape } from '../../charts/figure.js';
import type { Ink } from '../../model/colors.js';
import type { View } from '../../model/view.js';

export function withStepLines(figure: Figure, marks: View['marks'], pinned: number | undefined, ink: Ink): Figure {
  const { x, y } = figure;
  const isInside = (step: number, { min, max }: Axis) => step >= min && step <= max;
  const line = (step: number, alpha: number): Shape => ({
    type: 'stroke',
    points: { x: Float64Array.of(step, step), y: Float64Array.of(y.min, y.max) },
    width: 1,
    // So that a spike at that very step shows through.
    dash: 5,
    color: ink.text,
    alpha,
  });
  const shown = marks.filter(({ step }) => isInside(step, x));
  const lines = shown.map(({ step }) => line(step, 0.6));
  if (pinned !== undefined && isInside(pinned, x)) lines.push(line(pinned, 0.9));
  const notes = shown.map(({ step, text }) => `step ${formatOn(x, step)}: ${text}`);
  return { ...figure, shapes: [...lines, ...figure.shapes], notes: [...figure.notes, ...notes] };
}
