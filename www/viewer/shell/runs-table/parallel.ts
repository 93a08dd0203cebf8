/** Parallel coordinates: an axis for each hyperparameter that differs, then a metric. A brush on one filters the runs. */
import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Tick } from '../../charts/axis.js';
import { brushText, metricOf, withBrush } from '../../model/brushes.js';
import { colorStyle } from '../../model/colors.js';
import { ungrouped } from '../../model/groups.js';
import { roleOf } from '../../model/hparam-roles.js';
import type { HparamColumn } from '../../model/hparams.js';
import { memo, unlessEqual } from '../../model/memo.js';
import type { Brush } from '../../model/view.js';
import { Part } from '../../ui/context.js';
import { define } from '../../ui/define.js';
import { Latest } from '../../ui/latest.js';
import { base } from '../../ui/styles.js';
import { Viewport } from '../../ui/viewport.js';
import { headingText, LABEL_GAP, placeAxes, tickText, tickWidth } from './axis-layout.js';
import { type Column, hparamColumn, loadRows, metricColumns, type Row } from './columns.js';
import { type Dimension, dimensionOf, MISSING, stepped, type Stretch } from './dimensions.js';

const HEIGHT = 250;
/** Where the axes start, and how long they are. */
const TOP = 32;
const LENGTH = 186;
const MAX_AXES = 24;
/** A pointer that moves less than this has clicked. */
const LEAST_DRAG = 4;

const yOf = (share: number) => TOP + (1 - share) * LENGTH;

/** The hyperparameters that get an axis. Those that only identify a run would add a tangle. */
export const axisKeys = (hparams: HparamColumn[]): string[] =>
  hparams
    .filter(({ key, differs }) => differs && roleOf(key) !== 'identity')
    .slice(0, MAX_AXES)
    .map(({ key }) => key);

interface Loaded {
  rows: Row[];
  metrics: Column[];
}

const layOut = ({ rows, metrics }: Loaded, hparams: HparamColumn[]): Dimension[] =>
  [...axisKeys(hparams).map(hparamColumn), ...metrics].map((column) => dimensionOf(column, rows));

@define('tensorpane-parallel')
export class Parallel extends Part {
  static override styles = [
    base,
    css`
      :host {
        position: relative;
        display: block;
        min-height: ${HEIGHT}px;
        overflow: auto hidden;
        -webkit-user-select: none;
        user-select: none;
      }
      svg {
        display: block;
        font-size: 11px;
      }
      polyline {
        fill: none;
        stroke: var(--color);
        stroke-width: 1.5;
        opacity: 0.85;
      }
      /* They fade together, or many would add up to a solid. */
      .faded {
        opacity: 0.15;
      }
      .lit {
        pointer-events: none;
        fill: none;
        stroke: var(--color);
        stroke-width: 3.5;
      }
      line {
        stroke: var(--muted);
      }
      text {
        pointer-events: none;
        fill: var(--text);
      }
      /* Lines meet at the ticks, and would strike their labels through. */
      .backing {
        pointer-events: none;
        fill: var(--surface);
      }
      .name {
        font-size: 12px;
      }
      .brush {
        fill: color-mix(in srgb, var(--accent) 25%, transparent);
        stroke: var(--accent);
      }
      /* Not part of the SVG, in which Safari ignores touch-action. */
      .handle {
        position: absolute;
        top: 0;
        width: 36px;
        height: ${HEIGHT}px;
        translate: -50%;
        cursor: crosshair;
        touch-action: pan-x;
        border-radius: 6px;
      }
    `,
  ];

  /** The id of the last axis's column. */
  @property() target = '';
  /** The stretch under the pointer, while it is down. */
  @state() private dragged: { id: string; stretch: Stretch } | undefined;
  private metricIds: string[] | undefined;
  private readonly data = new Latest<Loaded>(this);
  private readonly viewport = new Viewport(this, () => this);
  private readonly layOut = memo(layOut);
  private readonly placeAxes = memo(placeAxes);

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    const { backend, revision, unbrushed, view, tags } = this.context;
    // A metric keeps its axis for as long as it is brushed.
    const others = view.brushes.map(({ id }) => id).filter((id) => id !== this.target && metricOf(id));
    const ids = unlessEqual(this.metricIds, [...others, this.target]);
    this.metricIds = ids;
    this.data.ask([backend, revision, unbrushed, ids], async (signal) => {
      const subjects = ungrouped(unbrushed).filter(({ runs }) => runs[0].hparams.size > 0);
      const metrics = [...new Set(ids.flatMap((id) => metricOf(id)?.tag ?? []))];
      const columns = metricColumns(metrics);
      return {
        rows: await loadRows(backend, { subjects, metrics, selected: undefined, center: 'mean', tags }, signal),
        metrics: ids.flatMap((id) => columns.filter((column) => column.id === id)),
      };
    });
  }

  private brushOn(id: string): Brush | undefined {
    return this.context.view.brushes.find((brush) => brush.id === id);
  }

  private setBrush(id: string, brush: Brush | undefined): void {
    const { view, change } = this.context;
    const brushes = unlessEqual(view.brushes, withBrush(view.brushes, id, brush));
    if (brushes !== view.brushes) change({ brushes });
  }

  private drag({ id, brushOf }: Dimension, start: PointerEvent): void {
    if (start.button !== 0 || this.dragged) return;
    const handle = start.currentTarget as HTMLElement;
    const before = this.brushOn(id);
    const { top } = handle.getBoundingClientRect();
    const share = ({ clientY }: PointerEvent) =>
      Math.max(MISSING - 0.04, Math.min(1.02, 1 - (clientY - top - TOP) / LENGTH));
    const moved = (event: PointerEvent) => {
      if (!this.dragged && Math.abs(event.clientY - start.clientY) < LEAST_DRAG) return;
      const stretch = [share(start), share(event)].sort((a, b) => a - b) as Stretch;
      this.dragged = { id, stretch };
      this.setBrush(id, brushOf(stretch));
    };
    const dragging = new AbortController();
    const { signal } = dragging;
    const end = () => {
      dragging.abort();
      this.dragged = undefined;
    };
    const released = (event: PointerEvent) => {
      if (this.dragged) moved(event);
      else this.setBrush(id, undefined);
      end();
    };
    // As when a finger turns out to be scrolling.
    const cancelled = () => {
      this.setBrush(id, before);
      end();
    };
    handle.setPointerCapture(start.pointerId);
    handle.addEventListener('pointermove', moved, { signal });
    handle.addEventListener('pointerup', released, { signal });
    handle.addEventListener('pointercancel', cancelled, { signal });
    handle.addEventListener('lostpointercapture', end, { signal });
    // The axis of a metric that is not the target goes with its brush.
    addEventListener('pointerup', end, { signal });
  }

  private onKey(dimension: Dimension, event: KeyboardEvent): void {
    const { id, brushOf, stretchesOf } = dimension;
    const direction = ({ ArrowUp: 1, ArrowDown: -1 } as const)[event.key];
    if (!direction && !['Escape', 'Delete', 'Backspace', 'Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    if (!direction) return this.setBrush(id, undefined);
    const brush = this.brushOn(id);
    const next = stepped(dimension, brush ? stretchesOf(brush) : [], direction, event.shiftKey);
    if (next) this.setBrush(id, brushOf(next));
  }

  protected override render(): unknown {
    const { hparams, drawnRuns, link, ink } = this.context;
    const { value: loaded, error } = this.data;
    if (error) return html`<p class="notice error">${error}</p>`;
    if (!loaded) return nothing;
    const dimensions = this.layOut(loaded, hparams);
    const { xs, width } = this.placeAxes(dimensions, this.viewport.width, ink.font);
    const drawn = new Set(drawnRuns.map(({ fullName }) => fullName));
    const isDrawn = ({ fullName }: Row) => drawn.has(fullName);
    const pointsOf = (row: Row) => dimensions.map(({ at }, i) => `${xs[i]},${yOf(at(row)).toFixed(1)}`).join(' ');
    const line = (row: Row) =>
      svg`<polyline .style=${colorStyle(row.color)} points=${pointsOf(row)} @pointerenter=${() => link.highlight(row.runs)} @pointerleave=${() => link.highlight()}><title>${row.fullName}</title></polyline>`;
    const lines = (rows: Row[]) => repeat(rows, ({ fullName }) => fullName, line);
    const litLine = (row: Row) => svg`<path class="lit" .style=${colorStyle(row.color)} d="M${pointsOf(row)}" />`;
    return html`<div role="group" aria-label="Parallel coordinates">
      <svg aria-hidden="true" width=${width} height=${HEIGHT}>
        <g class="faded">${lines(loaded.rows.filter((row) => !isDrawn(row)))}</g>
        ${lines(loaded.rows.filter(isDrawn))} ${loaded.rows.filter(({ runs }) => link.includes(runs)).map(litLine)}
        ${dimensions.map((axis, i) => this.renderAxis(axis, xs[i], i === xs.length - 1))}
      </svg>
      ${repeat(
        dimensions,
        ({ id }) => id,
        (axis, i) => this.renderHandle(axis, xs[i]),
      )}
    </div>`;
  }

  private renderAxis(dimension: Dimension, x: number, isLast: boolean): TemplateResult {
    const { id, ticks, stretchesOf } = dimension;
    const brush = this.brushOn(id);
    const settled = brush ? stretchesOf(brush) : [];
    const stretches = this.dragged?.id === id ? [this.dragged.stretch] : settled;
    const label = ({ at, label }: Tick) => {
      const width = tickWidth(label, this.context.ink.font);
      const left = isLast ? x + LABEL_GAP : x - LABEL_GAP - width;
      return svg`<rect class="backing" x=${left - 3} y=${yOf(at) - 8} width=${width + 6} height="16" rx="3" />
        <text x=${left} y=${yOf(at) + 4}>${tickText(label)}</text>`;
    };
    const box = ([from, to]: Stretch) =>
      svg`<rect class="brush" x=${x - 6} width="12" rx="2" y=${yOf(to)} height=${Math.max(2, (to - from) * LENGTH)} />`;
    return svg`<line x1=${x} x2=${x} y1=${TOP} y2=${TOP + LENGTH} />${ticks.map(label)}
      <text class="name" x=${x} y=${TOP - 14} text-anchor="middle">${headingText(dimension, this.viewport.width)}</text>${stretches.map(box)}`;
  }

  private renderHandle(dimension: Dimension, x: number): TemplateResult {
    const { id, name } = dimension;
    const brush = this.brushOn(id);
    const state = brush ? `${brushText(brush)}. Press to clear` : 'use the up and down arrows';
    return html`<div
      class="handle"
      role="button"
      tabindex="0"
      aria-label="Brush ${name}: ${state}"
      title=${name}
      .style=${`left:${x}px`}
      @pointerdown=${(event: PointerEvent) => this.drag(dimension, event)}
      @keydown=${(event: KeyboardEvent) => this.onKey(dimension, event)}
    ></div>`;
  }
}
