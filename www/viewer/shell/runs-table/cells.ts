/** One cell of the runs table. */
import { html, nothing, type TemplateResult } from 'lit';
import { count, formatNumber } from '../../../base/format.js';
import type { Score } from '../../../protocol/data.js';
import { hparamText } from '../../model/hparams.js';
import type { Column, Row } from './columns.js';

const MAX_RUNS_LISTED = 20;

/** The tooltip gives what the score was made from. */
function renderScore({ value, low, high, runs }: Score, row: Row, classes: string): TemplateResult {
  const counted = runs.filter((run) => Number.isFinite(run.value)).length;
  const interval = `${formatNumber(low, 4)} – ${formatNumber(high, 4)}`;
  const title = [
    `${value} from ${count(counted, 'run')}${counted > 1 ? `; 95% interval ${interval}` : ''}`,
    ...runs.slice(0, MAX_RUNS_LISTED).map((own) => `${own.run}: ${formatNumber(own.value)} at step ${own.step}`),
    ...(runs.length > MAX_RUNS_LISTED ? [`and ${runs.length - MAX_RUNS_LISTED} more`] : []),
  ];
  const total = row.combined.length;
  const size =
    counted < total
      ? html`<small class="few" title="The others lack this metric, or their value is not finite"
          >${counted} of ${total}</small
        >`
      : html`<small class="muted">${count(total, 'run')}</small>`;
  return html`<td class=${classes} title=${title.join('\n')}>
    ${formatNumber(value)}
    <div class="detail">${counted > 1 ? html`<small class="muted">${interval} ·</small>` : nothing} ${size}</div>
  </td>`;
}

export function renderCell(row: Row, column: Column, classes: string): TemplateResult {
  const result = column.result?.(row);
  if (!result) {
    const value = column.value(row);
    if (column.text && typeof value === 'number') return html`<td class=${classes}>${column.text(value)}</td>`;
    const text = typeof value === 'number' ? formatNumber(value, 6) : hparamText(value);
    return html`<td class=${classes} title=${hparamText(value)}>${text}</td>`;
  }
  if ('low' in result) return renderScore(result, row, classes);
  const { value, step } = result;
  return html`<td class=${classes} title="${value} at step ${step}">
    ${formatNumber(value)}<small class="muted">@${formatNumber(step, 16)}</small>
  </td>`;
}
