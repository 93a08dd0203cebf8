/** One output of a comparison: how its error spreads over the samples, and the worst of them. */
import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import { barCell, numberField, percent, pickableRows, roundStep, ticks } from '../shared/array-panel.js';
import type { Distribution, OutputDetail } from './tasks.js';

const PLOT_HEIGHT = 132;

export const detailStyles = css`
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  @container (min-width: 720px) {
    .columns {
      grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    }
  }
  .verdict strong {
    font-size: 20px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
  .spread {
    justify-content: space-between;
  }
  .spread input[type='number'] {
    width: 96px;
  }
  /* The inset is half a slider's thumb, so that the marker stands above its centre. */
  .histogram {
    padding: 14px 8px 0;
  }
  .histogram rect.fails {
    fill: var(--warn);
  }
  input[type='range'] {
    display: block;
    width: 100%;
    margin: 0;
  }
`;

export interface DetailActions {
  setThreshold(value: number): void;
  setSample(index: number): void;
}

/** 100% means all, and 0% none. */
export function formatShare(share: number): string {
  const rounded = Math.round(share * 1e4);
  return `${(share > 0 && share < 1 ? Math.min(9999, Math.max(1, rounded)) : rounded) / 100}%`;
}

export interface Limit {
  /** The user's latest, which the pass count follows a moment later. */
  threshold: number;
  /** Where the threshold starts, and why. */
  tolerance: number;
  basis: string;
}

export function distributionView(detail: OutputDetail, limit: Limit, actions: DetailActions): TemplateResult {
  const { threshold, tolerance, basis } = limit;
  const { distribution, passed, total } = detail;
  const { median, percentile95, largest, notFinite } = distribution;
  // The axis ends a little past the largest error, so that the slider can let every sample pass.
  // It also reaches the tolerance, unless that would squeeze the bars into a corner.
  const reach = (tolerance < 4 * largest ? Math.max(largest, tolerance) : largest) || tolerance;
  const step = roundStep(reach / 400);
  const end = Math.min(Number.MAX_VALUE, Math.ceil(reach / step + 8) * step);
  const slide = (event: Event) => actions.setThreshold((event.target as HTMLInputElement).valueAsNumber);
  return html`
    <div class="controls spread">
      <p class="verdict" role="status">
        <strong>${passed.toLocaleString('en-US')}</strong> of ${count(total, 'sample')} pass
        <span class="muted">(${formatShare(passed / total)})</span>
      </p>
      <label><span>Error below</span>${numberField('Error below', threshold, actions.setThreshold)}</label>
    </div>
    <div>
      <div class="histogram">${histogram(distribution, end, threshold)}</div>
      <input
        type="range"
        aria-label="Threshold"
        min="0"
        max=${end}
        step=${step}
        .value=${live(String(Math.min(threshold, end)))}
        @input=${slide}
      />
    </div>
    <p class="muted">
      Median ${formatNumber(median, 3)} · 95th percentile ${formatNumber(percentile95, 3)} · largest
      ${formatNumber(largest, 3)}
      ${notFinite ? `· not drawn: ${count(notFinite, 'sample')} with a NaN or infinite error` : nothing}
      <br />${basis}
    </p>
  `;
}

function histogram({ counts, largest }: Distribution, end: number, threshold: number): TemplateResult {
  const tallest = Math.max(...counts);
  const bin = largest / counts.length;
  const width = (bin || end / counts.length) / end;
  const bars = Array.from(counts, (samples, i) => {
    if (samples === 0) return nothing;
    const height = Math.max(2, (PLOT_HEIGHT * samples) / tallest);
    const from = formatNumber(i * bin, 3);
    const to = formatNumber((i + 1) * bin, 3);
    return svg`<rect class=${(i + 0.5) * bin < threshold ? '' : 'fails'} x=${percent((i + 0.06) * width)}
      width=${percent(0.88 * width)} y=${PLOT_HEIGHT - height} height=${height}
      ><title>${from} to ${to}: ${count(samples, 'sample')}</title></rect>`;
  });
  const marker = percent(threshold / end);
  const anchor = (tick: number) => (tick === 0 ? 'start' : tick > 0.95 * end ? 'end' : 'middle');
  return html`<svg height=${PLOT_HEIGHT + 20} role="img" aria-label="Histogram of the error of each sample">
    <line x2="100%" />
    <text y="-4">${count(tallest, 'sample')}</text>
    ${bars}
    <line x2="100%" y1=${PLOT_HEIGHT} y2=${PLOT_HEIGHT} />
    ${threshold <= end ? svg`<line class="marker" x1=${marker} x2=${marker} y2=${PLOT_HEIGHT} />` : nothing}
    ${ticks(end, 6).map(
      (tick) =>
        svg`<text x=${percent(tick / end)} y=${PLOT_HEIGHT + 14} text-anchor=${anchor(tick)}>${formatNumber(tick, 3)}</text>`,
    )}
  </svg>`;
}

export function worstView(detail: OutputDetail, actions: DetailActions): TemplateResult {
  const { worst, sample, distribution } = detail;
  const labelled = worst.some(({ label }) => label !== undefined);
  const rows = worst.map(({ index, name, error, label }) => ({
    name,
    label: `Sample ${name}`,
    picked: index === sample,
    pick: () => actions.setSample(index),
    cells: html`${labelled ? html`<td class="number">${label}</td>` : nothing}
      <td class="number">${formatNumber(error, 4)}</td>
      ${barCell(error / distribution.largest)}`,
  }));
  return html`<div class="columns">
    <div class="card stack">
      <div class="heading"><h3>Worst samples</h3></div>
      <div class="scroll">
        <table aria-label="Worst samples">
          <thead>
            <tr>
              <th>Sample</th>
              ${labelled ? html`<th class="number">Label</th>` : nothing}
              <th class="number">Error</th>
              <td></td>
            </tr>
          </thead>
          ${pickableRows(rows)}
        </table>
      </div>
    </div>
    ${valuesView(detail)}
  </div>`;
}

function valuesView({ worst, sample, values: { rows, size } }: OutputDetail): TemplateResult {
  const title = `Values of sample ${worst.find(({ index }) => index === sample)?.name}`;
  const largest = Math.max(...rows.map(({ x, y }) => Math.abs(x - y)).filter(Number.isFinite));
  return html`<div class="card stack">
    <div class="heading">
      <h3>${title}</h3>
      ${
        rows.length < size
          ? html`<span class="muted">the ${rows.length} of ${size.toLocaleString('en-US')} that differ most</span>`
          : nothing
      }
    </div>
    <div class="scroll" tabindex="0" role="group" aria-label=${title}>
      <table>
        <thead>
          <tr>
            <th>Index</th>
            <th class="number">Candidate</th>
            <th class="number">Reference</th>
            <th class="number">Difference</th>
            <td></td>
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ({ index, x, y }) =>
              html`<tr>
                <th scope="row">${index.join(', ') || '–'}</th>
                <td class="number">${formatNumber(x, 6)}</td>
                <td class="number">${formatNumber(y, 6)}</td>
                <td class="number">${x > y ? '+' : ''}${formatNumber(x - y, 3)}</td>
                ${barCell(Math.abs(x - y) / largest)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
  </div>`;
}
