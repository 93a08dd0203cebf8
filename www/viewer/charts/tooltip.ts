/** The values under the cursor. */
import { css, html, nothing, render, svg, type TemplateResult } from 'lit';
import { shortened } from '../../base/format.js';
import { hex } from '../model/colors.js';
import type { Run } from '../model/runs.js';
import { dashOf, type Key, type Pointer } from './figure.js';

export interface Tip {
  heading: string;
  columns: string[];
  /** The nearest comes first. */
  rows: (Partial<Key> & { label: string; fullName?: string; cells: string[] })[];
  /** Rows that were left out. */
  more?: number;
  /** Lines of text under the rows. */
  notes?: string[];
  /** The point that the first row describes, in data coordinates. */
  spot?: [x: number, y: number];
  /** The runs whose line the pointer is on. */
  touched?: readonly Run[];
  /** The values under the pointer are still on their way. */
  isPending?: boolean;
}

export const tooltipStyles = css`
  .tooltip {
    inset: auto;
    width: max-content;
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
  /* It wraps at the table's width. */
  .tooltip > div {
    contain: inline-size;
    min-width: 190px;
    overflow-wrap: anywhere;
  }
  /* Where a row does not fit, its name has a line of its own. */
  .stacked table {
    display: grid;
    grid-template-columns: repeat(var(--cells), auto);
    font-size: 11px;
  }
  .stacked :is(tbody, tr) {
    display: contents;
  }
  .tooltip.stacked :is(td, th) {
    padding-left: 8px;
  }
  .tooltip.stacked :is(td, th):first-child {
    grid-column: 1 / -1;
    max-width: none;
    padding: 0;
  }
  /* These are still the values of an earlier place. */
  .tooltip.pending :is(th, .number) {
    opacity: 0.35;
    transition: opacity 0.2s 0.4s;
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

/** The least gap to the window's sides. */
const EDGE = 4;

/** Under the plot if there is room, else above it, else beside the pointer: never on the point. */
function placeForMouse(element: HTMLElement, area: DOMRect, [left, top]: Pointer): Pointer {
  const { offsetWidth: width, offsetHeight: height } = element;
  const x = area.left + left;
  const below = area.bottom + 26;
  const y = below + height > innerHeight ? area.top - height - 8 : below;
  if (y >= 0 && area.height <= 400) return [x - width / 2, y];
  return [x + width + 32 > innerWidth ? x - width - 24 : x + 24, area.top + top + 16];
}

/** How many pixels around a touch the finger hides. */
const FINGER = 32;
const LONGEST_LABEL = 64;

function fill(element: HTMLElement, tip: Tip, rowCount: number): void {
  const { heading, columns, spot, notes = [] } = tip;
  const rows = tip.rows.slice(0, rowCount);
  const more = (tip.more ?? 0) + tip.rows.length - rows.length;
  const { label = '', fullName = label } = rows.at(0) ?? {};
  const lines = [
    ...(more > 0 ? [`and ${more} more`] : []),
    ...(fullName === shortened(label, LONGEST_LABEL) ? [] : [fullName]),
    ...notes,
  ];
  const used = columns.map((_, i) => i).filter((i) => rows.some(({ cells }) => cells[i]));
  const row = ({ label, color, dash, cells }: Tip['rows'][number], index: number) =>
    html`<tr class=${index === 0 && spot && rows.length > 1 ? 'nearest' : ''}>
      <td>${color === undefined ? nothing : keyLine(hex(color), dash)}${shortened(label, LONGEST_LABEL)}</td>
      ${used.map((i) => html`<td class="number">${cells[i]}</td>`)}
    </tr>`;
  render(
    html`<table .style=${`--cells:${used.length}`}>
        <tr>
          <th>${heading}</th>
          ${used.map((i) => html`<th class="number">${columns[i]}</th>`)}
        </tr>
        ${rows.map(row)}
      </table>
      ${lines.map((line) => html`<div class="muted">${line}</div>`)}`,
    element,
  );
  element.togglePopover(true);
  element.classList.toggle('pending', tip.isPending === true);
  element.classList.remove('stacked');
  if (element.scrollWidth > element.clientWidth) element.classList.add('stacked');
}

/** Clear of the plot, or in a tall one of the finger, with as many rows as fit. Above is best: the hand is below. */
function fitForFinger(element: HTMLElement, tip: Tip, area: DOMRect, [left, top]: Pointer): Pointer {
  const finger = area.top + top;
  const isTall = area.height > innerHeight / 2;
  const upper = Math.min(finger - FINGER, isTall ? Infinity : area.top - 8);
  const lower = Math.max(finger + FINGER, isTall ? 0 : area.bottom + 26);
  const isAbove = element.offsetHeight + EDGE <= upper || upper > innerHeight - lower;
  const room = (isAbove ? upper : innerHeight - lower) - EDGE;
  for (let rows = tip.rows.length - 1; rows > 0 && element.offsetHeight > room; rows--) fill(element, tip, rows);
  return [area.left + left - element.offsetWidth / 2, isAbove ? upper - element.offsetHeight : lower];
}

export function showTooltip(element: HTMLElement, tip: Tip, area: DOMRect, pointer: Pointer, byFinger: boolean): void {
  fill(element, tip, tip.rows.length);
  const [x, y] = byFinger ? fitForFinger(element, tip, area, pointer) : placeForMouse(element, area, pointer);
  const onScreen = (at: number, room: number) => `${Math.max(EDGE, Math.min(at, room - EDGE))}px`;
  element.style.left = onScreen(x, innerWidth - element.offsetWidth);
  element.style.top = onScreen(y, innerHeight - element.offsetHeight);
}
