import { html, nothing, type TemplateResult } from 'lit';
import { formatBytes, formatNumber } from '../../base/format.js';
import type { PanelState } from '../../viewer/ui/panel.js';
import { formatShare, formatTime, label } from './format.js';
import type { OutlineRow } from './tasks.js';

interface Column {
  key: string;
  title: string;
  value: (row: OutlineRow) => number | undefined;
  format: (value: number) => unknown;
}

const shareBar = (share: number) =>
  html`${formatShare(share)}<span class="bar"><span .style=${`width: ${100 * share}%`}></span></span>`;

const COLUMNS: readonly Column[] = [
  { key: 'share', title: 'Share of time', value: (row) => row.timeShare, format: shareBar },
  { key: 'time', title: 'Time per element', value: (row) => row.selfTimeNs, format: formatTime },
  { key: 'parallelism', title: 'Parallelism', value: (row) => row.parallelism, format: formatNumber },
  { key: 'buffer', title: 'Buffer size', value: (row) => row.bufferSize, format: formatNumber },
  { key: 'elements', title: 'Elements', value: (row) => row.elements, format: (n) => n.toLocaleString('en-US') },
  { key: 'size', title: 'Element size', value: (row) => row.elementBytes, format: formatBytes },
  { key: 'buffered', title: 'Buffered', value: (row) => row.bufferedBytes || undefined, format: formatBytes },
];

/** Numbers sort largest first and names from A, unless `state.reversed`. */
export function renderTable(
  rows: readonly OutlineRow[],
  state: PanelState,
  change: (settings: PanelState) => void,
): TemplateResult {
  const column = state.sort === 'name' ? undefined : (COLUMNS.find(({ key }) => key === state.sort) ?? COLUMNS[0]);
  const reversed = state.reversed === true;
  const sorted = rows.toSorted((a, b) =>
    column
      ? (column.value(b) ?? -1) - (column.value(a) ?? -1)
      : label(a).localeCompare(label(b), 'en', { numeric: true }),
  );
  if (reversed) sorted.reverse();

  const heading = (key: string, title: string) => {
    const active = key === (column?.key ?? 'name');
    const direction = reversed === (key === 'name') ? 'descending' : 'ascending';
    return html`
      <th scope="col" class=${key === 'name' ? '' : 'number'} aria-sort=${active ? direction : nothing}>
        <button @click=${() => change({ sort: key, reversed: (active && !reversed) || undefined })}>${title}</button>
      </th>
    `;
  };
  const cell = (row: OutlineRow, { value, format }: Column) => {
    const number = value(row);
    return html`<td class="number">${number === undefined ? html`<span class="muted">–</span>` : format(number)}</td>`;
  };
  return html`
    <table aria-label="Nodes">
      <thead>
        <tr>
          ${heading('name', 'Node')} ${COLUMNS.map(({ key, title }) => heading(key, title))}
        </tr>
      </thead>
      <tbody>
        ${sorted.map(
          (row) => html`
            <tr>
              <th scope="row">
                ${row.name} <span class="muted">#${row.id}${row.copies > 1 ? ` × ${row.copies}` : ''}</span>
                ${row.isBottleneck ? html`<span class="flag">bottleneck</span>` : nothing}
              </th>
              ${COLUMNS.map((column) => cell(row, column))}
            </tr>
          `,
        )}
      </tbody>
    </table>
  `;
}
