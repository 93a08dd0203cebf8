/** What the Compare and Splits panels share: tables whose rows can be picked, number fields, and chart parts. */
import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';

export const analysisStyles = css`
  :host {
    display: block;
    container-type: inline-size;
  }
  p {
    margin: 0;
  }
  .heading {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 12px;
    align-items: baseline;
    overflow-wrap: anywhere;
  }
  label > span {
    flex: none;
    color: var(--muted);
  }
  select,
  input {
    min-width: 0;
  }
  table {
    width: 100%;
  }
  thead th {
    position: sticky;
    top: 0;
    background: var(--surface);
  }
  tbody th {
    font-weight: 400;
    color: inherit;
  }
  tbody tr:last-child > * {
    border-bottom: 0;
  }
  tr.pickable {
    cursor: pointer;
  }
  tr.pickable:hover {
    background: var(--hover);
  }
  tr.pickable.picked {
    background: var(--tint);
  }
  tr.pickable button:hover {
    background: none;
  }
  tr.picked button {
    font-weight: 600;
  }
  tr.pickable button:focus-visible {
    outline-offset: 2px;
  }
  svg {
    display: block;
    width: 100%;
    overflow: visible;
    font-size: 11px;
    font-variant-numeric: tabular-nums;
  }
  svg text {
    fill: var(--muted);
  }
  svg rect {
    fill: var(--accent);
    fill-opacity: 0.78;
  }
  svg line {
    stroke: var(--border);
  }
  svg .marker {
    stroke: var(--text);
    stroke-width: 1.5;
    stroke-dasharray: 4 3;
  }
  td.bar {
    width: 30%;
    min-width: 44px;
    padding-left: 0;
  }
  @container (max-width: 520px) {
    td.bar,
    thead td {
      display: none;
    }
    th,
    td {
      padding-inline: 6px;
    }
  }
`;

/** A number in the panel's state, which may be stale or of another type. */
export function nonNegative(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && value < Infinity ? value : undefined;
}

/** Reports each value that is typed, if it is a number of at least 0. Anything else is put back on leaving. */
export function numberField(label: string, value: number, onChange: (value: number) => void): TemplateResult {
  const commit = (event: Event) => {
    const input = event.target as HTMLInputElement;
    if (nonNegative(input.valueAsNumber) === undefined) input.value = String(value);
    else onChange(input.valueAsNumber);
  };
  return html`<input type="number" min="0" step="any" aria-label=${label} .value=${String(value)} @change=${commit} />`;
}

export interface PickableRow {
  /** The first cell. */
  name: string;
  /** What the row is called out of context. */
  label: string;
  picked: boolean;
  pick: () => void;
  cells: TemplateResult;
}

/** A table body that is one tab stop, in which the arrow keys, Home and End pick a row. */
export function pickableRows(rows: readonly PickableRow[]): TemplateResult {
  const tabStop = rows.find((row) => row.picked) ?? rows[0];
  return html`<tbody @keydown=${moveBetweenRows}>
    ${repeat(
      rows,
      ({ name }) => name,
      (row) =>
        html`<tr class="pickable ${row.picked ? 'picked' : ''}" @click=${row.pick}>
          <th scope="row">
            <button aria-label=${row.label} aria-current=${row.picked} tabindex=${row === tabStop ? 0 : -1}>
              ${row.name}
            </button>
          </th>
          ${row.cells}
        </tr>`,
    )}
  </tbody>`;
}

function moveBetweenRows(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as Element).querySelectorAll('button')];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
  buttons[to]?.click();
}

/** A share as an SVG length. Charts are laid out in these, so they fit any width without being measured. */
export const percent = (share: number): string => `${(100 * Math.min(1, Math.max(0, share || 0))).toFixed(3)}%`;

/** A cell with a bar that repeats the number beside it. */
export function barCell(share: number): TemplateResult {
  return html`<td class="bar">
    <svg height="6" aria-hidden="true">
      ${share > 0 ? svg`<rect height="6" rx="1" width=${percent(share)} />` : nothing}
    </svg>
  </td>`;
}

/** The smallest of 1, 2, 5, 10, 20 and so on, at any scale, that is at least `size`. */
export function roundStep(size: number): number {
  const power = Math.floor(Math.log10(size));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((step) => step >= size) ?? 1;
}

/** Round values from 0 to `end`, with at most `intervals` between them. */
export function ticks(end: number, intervals: number, leastStep = 0): number[] {
  const step = Math.max(leastStep, roundStep(end / intervals));
  return Array.from({ length: Math.min(intervals, Math.floor(end / step + 1e-9)) + 1 }, (_, i) => i * step);
}
