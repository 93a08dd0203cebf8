/** The gradient and hessian of one feature by bucket, with its best split marked. */
import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { formatNumber } from '../../base/format.js';
import { percent, ticks } from '../shared/array-panel.js';
import type { Buckets, Split } from './tasks.js';

const PLOT_HEIGHT = 120;

export const chartStyles = css`
  /* The scale, the ordinary buckets, and the missing bucket on its own. */
  .buckets {
    display: grid;
    grid-template-columns: 44px minmax(0, 1fr) 48px;
    gap: 6px 10px;
  }
  .buckets h4 {
    grid-column: 1 / 3;
    margin: 6px 0 0;
    font: inherit;
    color: var(--muted);
  }
  .buckets .missing {
    background: var(--hover);
    border-radius: 3px;
  }
  .buckets .total {
    align-self: end;
    font-size: 11px;
    text-align: center;
  }
  svg .cut {
    stroke: var(--surface);
    stroke-width: 4;
  }
  svg rect.right {
    fill: var(--warn);
  }
  .side {
    display: inline-flex;
    gap: 6px;
    align-items: center;
  }
  .side svg {
    flex: none;
    width: 10px;
  }
`;

/** The rule of a split, as in "≤ 3". */
export const ruleText = ({ threshold }: Split): string => `≤ ${threshold}`;

export function bucketChart(split: Split, buckets: Buckets, numBuckets: number): TemplateResult {
  const { bucketsPerBar, gradients, hessians } = buckets;
  const span = (gradients.length - 1) * bucketsPerBar;
  const side = (name: 'left' | 'right', rule: string, weight: number) =>
    html`<span class="side">
      <svg height="10" aria-hidden="true"><rect class=${name} width="10" height="10" rx="2" /></svg>
      <span>
        ${name === 'left' ? 'Left' : 'Right'}: bucket
        ${rule}${split.defaultLeft === (name === 'left') ? ' or missing' : ''}
        <span class="muted">· weight ${formatNumber(weight, 4)}</span>
      </span>
    </span>`;
  return html`<div class="controls">
      ${side('left', ruleText(split), split.leftWeight)} ${side('right', `> ${split.threshold}`, split.rightWeight)}
    </div>
    <div class="buckets">
      ${plot('Gradient', gradients, bucketsPerBar, split)} ${plot('Hessian', hessians, bucketsPerBar, split)}
      <svg height="14" aria-hidden="true"><text x="100%" y="10" text-anchor="end">bucket</text></svg>
      <svg height="14" aria-hidden="true">
        ${ticks(numBuckets - 1, 8, 1).map(
          (bucket) => svg`<text x=${percent((bucket + 0.5) / span)} y="10" text-anchor="middle">${bucket}</text>`,
        )}
      </svg>
      <svg height="14" aria-hidden="true"><text x="50%" y="10" text-anchor="middle">missing</text></svg>
    </div>
    ${bucketsPerBar > 1 ? html`<p class="muted">Each bar sums ${bucketsPerBar} buckets.</p>` : nothing}`;
}

/** One row of the grid. The last of `sums` is the missing bucket's. */
function plot(title: string, sums: Float64Array, bucketsPerBar: number, split: Split): TemplateResult {
  const bars = sums.length - 1;
  const ordinary = sums.subarray(0, bars);
  const missing = sums[bars];
  // In sparse data the missing bucket dwarfs the rest, so past the largest of them it is cut short and drawn broken.
  const finite = ordinary.filter(Number.isFinite);
  const reach = 1.25 * Math.max(0, ...finite.map(Math.abs)) || Infinity;
  const drawn = Number.isFinite(missing) ? Math.max(-reach, Math.min(reach, missing)) : 0;
  const low = Math.min(0, drawn, ...finite);
  const high = Math.max(0, drawn, ...finite);
  const y = (value: number) => (high === low ? PLOT_HEIGHT : (PLOT_HEIGHT * (high - value)) / (high - low));
  const zero = y(0);

  const bar = (sum: number, start: number, width: number, goesLeft: boolean, tip: string) => {
    if (!Number.isFinite(sum)) {
      return svg`<text x=${percent(start + width / 2)} y=${Math.max(10, zero - 3)} text-anchor="middle"
        >${formatNumber(sum)}</text>`;
    }
    const height = Math.max(1, Math.abs(y(sum) - zero));
    return sum === 0
      ? nothing
      : svg`<rect class=${goesLeft ? 'left' : 'right'} x=${percent(start)} width=${percent(width)}
          y=${sum > 0 ? zero - height : zero} height=${height}><title>${tip}</title></rect>`;
  };
  const ordinaryBars = Array.from(ordinary, (sum, i) => {
    const first = i * bucketsPerBar;
    const tip = `${bucketsPerBar > 1 ? 'Buckets from' : 'Bucket'} ${first}: ${formatNumber(sum)}`;
    return bar(sum, (i + 0.1) / bars, 0.8 / bars, first <= split.threshold, tip);
  });
  const missingText = `${title} of missing values: ${formatNumber(missing)}`;
  const cut = y(0.8 * drawn);
  const baseline = svg`<line x2="100%" y1=${zero} y2=${zero} />`;
  const marker = percent((split.threshold + 1) / (bars * bucketsPerBar));
  // An extreme that would collide with the label of zero is left out.
  const extremes = [Math.max(0, ...finite), Math.min(0, ...finite)].filter((value) => Math.abs(y(value) - zero) > 14);
  return html`<h4>${title}</h4>
    <span class="total muted" aria-hidden="true">${formatNumber(missing, 3)}</span>
    <svg height=${PLOT_HEIGHT} aria-hidden="true">
      ${[0, ...extremes].map(
        (value) => svg`<text x="100%" y=${y(value) + 4} text-anchor="end">${formatNumber(value, 3)}</text>`,
      )}
    </svg>
    <svg height=${PLOT_HEIGHT} role="img" aria-label="${title} by bucket, split after bucket ${split.threshold}">
      ${baseline}${ordinaryBars}
      <line class="marker" x1=${marker} x2=${marker} y1="-4" y2=${PLOT_HEIGHT + 4} />
    </svg>
    <svg class="missing" height=${PLOT_HEIGHT} role="img" aria-label=${missingText}>
      ${baseline}${bar(drawn, 0.25, 0.5, split.defaultLeft, missingText)}
      ${drawn && drawn !== missing ? svg`<line class="cut" x1="15%" x2="85%" y1=${cut + 4} y2=${cut - 4} />` : nothing}
    </svg>`;
}
