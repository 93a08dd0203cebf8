/** What stands beside the points: the key to their colours, a search's matches, or one point and its neighbours. */
import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { count, formatNumber, shortened } from '../../base/format.js';
import type { Neighbour } from '../../lib/projector.js';
import { hex, type Rgb } from '../../viewer/model/colors.js';
import { type Cloud, labelOf } from './cloud.js';
import type { Coloring } from './coloring.js';
import { cellOf } from './columns.js';
import { drawPicture } from './sprite.js';

const MAX_MATCHES = 50;
const MAX_LETTERS = 400;
/** In the canvas's own pixels. */
const THUMBNAIL = 128;

export interface Listing {
  cloud: Cloud;
  coloring: Coloring | undefined;
  select(point: number): void;
}

const swatch = (color: Rgb) => html`<span class="swatch" .style=${`--color:${hex(color)}`}></span>`;
const readable = (text: string) =>
  text.trim() === '' ? html`<i class="muted">blank</i>` : shortened(text, MAX_LETTERS);

function thumbnail({ sprite }: Cloud, point: number): unknown {
  if (!sprite) return nothing;
  function paint(canvas: Element | undefined): void {
    const pen = (canvas as HTMLCanvasElement | undefined)?.getContext('2d');
    pen?.clearRect(0, 0, THUMBNAIL, THUMBNAIL);
    if (pen && sprite) drawPicture(pen, sprite, point, THUMBNAIL / 2, THUMBNAIL / 2, THUMBNAIL);
  }
  return guard(
    [sprite, point],
    () => html`<canvas class="thumbnail" width=${THUMBNAIL} height=${THUMBNAIL} ${ref(paint)}></canvas>`,
  );
}

function renderRow({ cloud, coloring, select }: Listing, point: number, distance?: number): TemplateResult {
  return html`<li>
    <button class="quiet" @click=${() => select(point)}>
      ${thumbnail(cloud, point)} ${coloring ? swatch(coloring.colors[coloring.column.codes[point]]) : nothing}
      <span class="clip">${readable(labelOf(cloud, point))}</span>
      <span class="grow muted">${cloud.names ? `#${point}` : ''}</span>
      ${distance === undefined ? nothing : html`<span class="number">${formatNumber(distance, 4)}</span>`}
    </button>
  </li>`;
}

export function renderMatches(listing: Listing, matches: readonly number[]): TemplateResult {
  const all = count(matches.length, 'match', 'matches');
  return html`<h3 role="status">${matches.length > MAX_MATCHES ? `The first ${MAX_MATCHES} of ${all}` : all}</h3>
    <ul aria-label="Matches">
      ${matches.slice(0, MAX_MATCHES).map((point) => renderRow(listing, point))}
    </ul>`;
}

export function renderNeighbours(listing: Listing, neighbours: readonly Neighbour[]): TemplateResult {
  if (neighbours.length === 0)
    return html`<p class="muted">None. A point with a NaN has no distances, and one of zeros no cosine.</p>`;
  return html`<ol aria-label="Nearest neighbours">
    ${neighbours.map(([point, distance]) => renderRow(listing, point, distance))}
  </ol>`;
}

/** Its picture and its cells. */
export function renderPoint(cloud: Cloud, point: number, mostColumns = Infinity): TemplateResult {
  return html`<div class="point">
    ${thumbnail(cloud, point)}
    <dl>
      ${cloud.columns.slice(0, mostColumns).map(
        (column) =>
          html`<dt>${column.name}</dt>
            <dd>${readable(cellOf(column, point))}</dd>`,
      )}
    </dl>
  </div>`;
}

function renderRamp({ least, most, stops }: NonNullable<Coloring['ramp']>): TemplateResult {
  return html`<div class="ramp" .style=${`background:linear-gradient(to right,${stops.map(hex).join()})`}></div>
    <div class="row muted"><span class="grow">${formatNumber(least)}</span>${formatNumber(most)}</div>`;
}

/** A class can be pressed, to show it alone. */
export function renderKey(
  coloring: Coloring,
  shown: number | undefined,
  show: (code?: number) => void,
): TemplateResult {
  const { column, classes, ramp, rest, grey } = coloring;
  const others = ramp ? 'no number' : count(column.values.length - classes.length, 'other value');
  const rows = classes.map(
    ({ code, color, size }) =>
      html`<li>
        <button class="quiet" aria-pressed=${code === shown} @click=${() => show(code === shown ? undefined : code)}>
          ${swatch(color)}<span class="grow clip">${readable(column.values[code])}</span>
          <span class="muted">${size.toLocaleString('en-US')}</span>
        </button>
      </li>`,
  );
  return html`${ramp ? renderRamp(ramp) : nothing}
    <ul aria-label="Colours">
      ${rows}
      ${rest > 0 ? html`<li class="rest row muted">${swatch(grey)}<span class="grow">${others}</span> ${rest.toLocaleString('en-US')}</li>` : nothing}
    </ul>`;
}
