/** The values under the cursor. */
import { css, html, nothing, render, svg, type TemplateResult } from 'lit';
import { shortened } from '../../base/format.js';
import { hex } from '../model/colors.js';
import type { Run } from '../model/runs.js';
import { dashOf, type Key } from './figure.js';

export interface Tip {
  heading: string;
  columns: string[];
  /** The nearest comes first. */
  rows: (Partial<Key> & { label: string; cells: string[] })[];
  /** Rows that were left out. */
  more?: number;
  /** The point that the first row describes, in data coordinates. */
  spot?: [x: number, y: number];
  /** The runs whose line the pointer is on. */
  touched?: readonly Run[];
}

export const tooltipStyles = css`
  .tooltip {
    inset: auto;
    max-width: min(800px, 100vw - 16px);
    margin: 0;
    padding: 6px 8px;
    overflow: hidden;
    font-size: 12px;
    color: inherit;
    pointer-events: none;
    background: var(--surface);
    border: 1px solid var(--border);
    border-radius: 6px;
    box-shadow: 0 4px 16px #0003;
  }
  .tooltip :is(td, th) {
    padding: 0 0 0 12px;
    white-space: nowrap;
    border: 0;
  }
  .tooltip :is(td, th):first-child {
    max-width: min(440px, 45vw);
    padding: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .tooltip .nearest {
    font-weight: 600;
  }
  .key {
    flex: none;
    margin-inline-end: 5px;
    vertical-align: middle;
  }
`;

export function keyLine(color: string, dash?: number): TemplateResult {
  const line = svg`<path d="M0 4h18" stroke=${color} stroke-width="2.5" stroke-dasharray=${dashOf(dash).join(' ') || nothing} />`;
  return html`<svg class="key" width="18" height="8" aria-hidden="true">${line}</svg>`;
}

/** Under the plot if there is room, else above it, else beside the pointer: never on the point. */
export function showTooltip(
  element: HTMLElement,
  { heading, columns, rows, more, spot }: Tip,
  area: DOMRect,
  [left, top]: [number, number],
): void {
  const used = columns.map((_, i) => i).filter((i) => rows.some(({ cells }) => cells[i]));
  const row = ({ label, color, dash, cells }: Tip['rows'][number], index: number) =>
    html`<tr class=${index === 0 && spot && rows.length > 1 ? 'nearest' : ''}>
      <td>${color === undefined ? nothing : keyLine(hex(color), dash)}${shortened(label, 64)}</td>
      ${used.map((i) => html`<td class="number">${cells[i]}</td>`)}
    </tr>`;
  render(
    html`<table>
        <tr>
          <th>${heading}</th>
          ${used.map((i) => html`<th class="number">${columns[i]}</th>`)}
        </tr>
        ${rows.map(row)}
      </table>
      ${more ? html`<div class="muted">and ${more} more</div>` : nothing}`,
    element,
  );
  element.togglePopover(true);
  const { offsetWidth: width, offsetHeight: height } = element;
  let x = area.left + left - width / 2;
  let y = area.bottom + 26;
  if (y + height > innerHeight) y = area.top - height - 8;
  if (y < 0 || area.height > 400) {
    x = area.left + left + (area.left + left + width + 32 > innerWidth ? -width - 24 : 24);
    y = Math.max(4, Math.min(area.top + top + 16, innerHeight - height - 4));
  }
  Object.assign(element.style, { left: `${Math.max(4, Math.min(x, innerWidth - width - 4))}px`, top: `${y}px` });
}
