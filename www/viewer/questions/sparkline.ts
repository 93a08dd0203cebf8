/** Small lines without axes. */
import { html, svg, type TemplateResult } from 'lit';
import type { Points } from '../../protocol/data.js';
import { fit } from '../charts/axis.js';
import { frameOf, pathOf } from '../charts/figure.js';
import { hex, type Rgb } from '../model/colors.js';

const BOX = { left: 0, top: 0, width: 200, height: 60 };

export function finiteRange(values: Iterable<number>): [number, number] | undefined {
  const finite = [...values].filter(Number.isFinite);
  if (finite.length === 0) return undefined;
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/** `at` gets an upright line. */
export function sparkline(
  lines: { points: Points; color: Rgb }[],
  xRange: readonly [number, number] | undefined,
  at?: number,
): TemplateResult {
  const yRange = finiteRange(lines.flatMap(({ points }) => [...points.y]));
  const frame = frameOf(
    { x: { ...fit(xRange, false, 0), label: '' }, y: { ...fit(yRange, false, 0.08), label: '' } },
    BOX,
  );
  const line = (d: string, stroke: string, width: number) =>
    svg`<path d=${d} fill="none" stroke=${stroke} stroke-width=${width} vector-effect="non-scaling-stroke" />`;
  return html`<svg
    class="sparkline"
    viewBox="0 0 ${BOX.width} ${BOX.height}"
    preserveAspectRatio="none"
    aria-hidden="true"
  >
    ${at === undefined ? '' : line(`M${frame.x(at)} 0v${BOX.height}`, 'currentColor', 0.4)}
    ${lines.map(({ points, color }) => line(pathOf({ type: 'stroke', points, color, alpha: 1, width: 1 }, frame).d, hex(color), 1.3))}
  </svg>`;
}
