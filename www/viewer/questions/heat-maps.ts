/** The tags that a search found against the step, as a heat map for each run or group. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { count, formatNumber } from '../../base/format.js';
import type { Curve } from '../../protocol/data.js';
import { planTraces, withShortLabels } from '../cards/scalar/lines.js';
import { type Axis, fit, scaleOf, ticksAcross } from '../charts/axis.js';
import type { CardTag } from '../model/cards.js';
import { hex } from '../model/colors.js';
import type { Subject } from '../model/groups.js';
import { centerOf } from '../model/view.js';
import { type Context, Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { Latest } from '../ui/latest.js';
import { runLabel } from '../ui/run-label.js';
import { base } from '../ui/styles.js';
import { Viewport } from '../ui/viewport.js';
import { colorAt, NOT_FINITE, pointsByColumn, scaleOver } from './heat-grid.js';
import { finiteRange } from './sparkline.js';

const COLUMNS = 400;
const MOST_MAPS = 8;
const MOST_ROWS = 500;
const LABEL_HEIGHT = 14;

interface HeatMap {
  subject: Subject;
  rows: { tag: CardTag; curve: Curve; points: Int32Array }[];
}

/** All have one x axis and one scale of colour. */
interface Maps {
  maps: HeatMap[];
  across: Axis;
  scale: Axis;
}

async function loadMaps(context: Context, tags: CardTag[], signal: AbortSignal): Promise<Maps> {
  const { backend, drawn, view } = context;
  const range = (view.x === 'step' && view.zoomScale === '' && view.zoom) || undefined;
  const options = { range, pixels: COLUMNS, center: centerOf(view), band: 'none' } as const;
  const labelled = withShortLabels(tags.slice(0, MOST_ROWS));
  const loaded = await Promise.all(
    drawn.slice(0, MOST_MAPS).map(async (subject) => {
      const planned = planTraces(labelled, { ...context, drawn: [subject] });
      const lines = planned.map((trace) => trace.lines[0]);
      return { subject, planned, ...(await backend.query({ type: 'curves', lines, options }, signal)) };
    }),
  );
  const across: Axis = {
    ...fit(range ?? finiteRange(loaded.flatMap(({ xRange }) => xRange ?? [])), false, 0),
    label: 'Step',
    unit: 'whole',
  };
  const maps = loaded.map(({ subject, planned, curves }) => ({
    subject,
    rows: curves.map((curve, i) => ({
      tag: planned[i].cardTag,
      curve,
      points: pointsByColumn(curve, across, COLUMNS),
    })),
  }));
  const scale = scaleOver(finiteRange(loaded.flatMap(({ yRange }) => yRange ?? [])));
  return { maps: maps.filter(({ rows }) => rows.length > 0), across, scale };
}

function paint(canvas: HTMLCanvasElement, { rows }: HeatMap, scale: Axis): void {
  const image = new ImageData(COLUMNS, rows.length);
  const pixels = new DataView(image.data.buffer);
  const shareOf = scaleOf(scale);
  for (const [row, { curve, points }] of rows.entries()) {
    for (const [column, index] of points.entries()) {
      if (index < 0) continue;
      const color = Number.isFinite(curve.y[index]) ? colorAt(shareOf(curve.y[index]) || 0) : NOT_FINITE;
      pixels.setUint32(4 * (row * COLUMNS + column), (color << 8) | 0xff);
    }
  }
  Object.assign(canvas, { width: COLUMNS, height: rows.length });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

@define('tensorpane-heat-maps')
export class HeatMaps extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: grid;
        flex: 1;
        grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr));
        gap: 12px;
        align-content: start;
        min-height: 0;
        padding: 0 12px 12px;
        overflow: auto;
      }
      .legend {
        grid-column: 1 / -1;
        gap: 6px;
      }
      .ramp {
        width: 140px;
        height: 10px;
      }
      .map {
        display: grid;
        grid-template-columns: 84px minmax(0, 1fr);
        gap: 2px 6px;
        margin: 8px 12px 0 0;
        font-size: 11px;
        color: var(--muted);
      }
      .labels,
      .ticks {
        position: relative;
        min-height: 16px;
      }
      .labels span {
        position: absolute;
        width: 100%;
        text-align: end;
        translate: 0 -50%;
      }
      .ticks {
        grid-column: 2;
      }
      .ticks span {
        position: absolute;
        translate: -50%;
      }
      canvas {
        width: 100%;
        cursor: crosshair;
        image-rendering: pixelated;
      }
    `,
  ];

  @property({ attribute: false }) tags: CardTag[] = [];
  @state() private pointed: { map: HeatMap; text: string } | undefined;
  private readonly room = new Viewport(this, () => this);
  private readonly data = new Latest<Maps>(this);
  private painted: Maps | undefined;

  protected override willUpdate(): void {
    const { context, tags } = this;
    const { backend, drawn, view } = context;
    const revision = context.revisionOf(
      drawn,
      tags.map(({ tag }) => tag),
    );
    this.data.ask([backend, revision, drawn, tags, view.zoom, centerOf(view)], (signal) =>
      loadMaps(context, tags, signal),
    );
  }

  protected override updated(): void {
    const { value } = this.data;
    if (!value || value === this.painted) return;
    this.painted = value;
    this.renderRoot.querySelectorAll('canvas').forEach((canvas, i) => paint(canvas, value.maps[i], value.scale));
  }

  private pointUnder({ rows }: HeatMap, { offsetX, offsetY, target }: MouseEvent) {
    const { clientWidth, clientHeight } = target as HTMLElement;
    const row = rows.at(Math.max(0, Math.floor((offsetY / clientHeight) * rows.length)));
    const index = row?.points[Math.floor((offsetX / clientWidth) * COLUMNS)] ?? -1;
    return row && index >= 0 ? { tag: row.tag.tag, step: row.curve.x[index], value: row.curve.y[index] } : undefined;
  }

  private renderMap(map: HeatMap, across: Axis): TemplateResult {
    const { subject, rows } = map;
    const height = Math.max(rows.length, Math.min(24 * rows.length, 250));
    const stride = Math.ceil((LABEL_HEIGHT * rows.length) / height);
    const label = ({ tag }: HeatMap['rows'][number], i: number) =>
      i % stride === 0
        ? html`<span class="clip" title=${tag.tag} .style=${`top:${(100 * (i + 0.5)) / rows.length}%`}
            >${tag.label}</span
          >`
        : nothing;
    const point = (event: MouseEvent) => {
      const at = this.pointUnder(map, event);
      this.pointed = at && { map, text: `${at.tag}, step ${formatNumber(at.step, 15)}: ${formatNumber(at.value)}` };
    };
    const pin = (event: MouseEvent) => {
      const at = this.pointUnder(map, event);
      if (at) this.context.change({ moment: { tag: at.tag, run: subject.runs[0].id, step: at.step } });
    };
    const ticks = ticksAcross(across, Math.min(this.room.width, 420) - 140);
    return html`<div class="card" role="group" aria-label="Heat map of ${subject.fullName}">
      <div class="row">
        ${runLabel(subject)}<span class="grow"></span
        ><span class="clip" role="status">${this.pointed?.map === map ? this.pointed.text : ''}</span>
      </div>
      <div class="map">
        <div class="labels">${rows.map(label)}</div>
        <canvas
          .style=${`height:${height}px`}
          @pointermove=${point}
          @pointerleave=${() => (this.pointed = undefined)}
          @click=${pin}
        ></canvas>
        <div class="ticks">
          ${ticks.map(({ at, label }) => html`<span .style=${`left:${100 * at}%`}>${label}</span>`)}
        </div>
      </div>
    </div>`;
  }

  protected override render(): unknown {
    const { value, error } = this.data;
    if (!value) return error ? html`<p class="notice error">${error}</p>` : nothing;
    const { maps, across, scale } = value;
    if (maps.length === 0) return html`<p class="empty">None of the selected runs has these tags.</p>`;
    const { drawn } = this.context;
    const ramp = [0, 0.25, 0.5, 0.75, 1].map((share) => hex(colorAt(share)));
    const notes = [
      `${scale.log ? 'Log scale' : 'Linear scale'}, unsmoothed, against the step. Red is not finite.`,
      drawn.length > MOST_MAPS && `The first ${MOST_MAPS} of ${count(drawn.length, 'line')}.`,
      this.tags.length > MOST_ROWS && `The first ${MOST_ROWS} tags.`,
    ];
    return html`<div class="legend controls">
        ${formatNumber(scale.min, 3)}<span
          class="ramp"
          .style=${`background:linear-gradient(90deg,${ramp.join()})`}
        ></span
        >${formatNumber(scale.max, 3)}
        <span class="muted">${notes.filter(Boolean).join(' ')}</span>
      </div>
      ${maps.map((map) => this.renderMap(map, across))}`;
  }
}
