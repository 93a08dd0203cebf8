/** Upright lines at the steps that the user has marked or pinned. */
import { type Axis, formatOn, valueAt } from '../../charts/axis.js';
import type { Figure, Shape } from '../../charts/figure.js';
import type { Ink } from '../../model/colors.js';
import type { View } from '../../model/view.js';

/** A spike at that very step shows between them. They are strokes of their own, since dense charts dash only along x. */
const DASHES = 14;

export function withStepLines(figure: Figure, marks: View['marks'], pinned: number | undefined, ink: Ink): Figure {
  const { x, y } = figure;
  const isInside = (step: number, { min, max }: Axis) => step >= min && step <= max;
  const line = (step: number, alpha: number) =>
    Array.from({ length: DASHES }, (_, i): Shape => {
      const ends = Float64Array.of(i, i + 0.35).map((place) => valueAt(y, place / DASHES));
      return { type: 'stroke', points: { x: Float64Array.of(step, step), y: ends }, width: 1, color: ink.text, alpha };
    });
  const shown = marks.filter(({ step }) => isInside(step, x));
  const lines = shown.flatMap(({ step }) => line(step, 0.6));
  if (pinned !== undefined && isInside(pinned, x)) lines.push(...line(pinned, 0.9));
  const notes = shown.map(({ step, text }) => `step ${formatOn(x, step)}: ${text}`);
  return { ...figure, shapes: [...lines, ...figure.shapes], notes: [...figure.notes, ...notes] };
}
