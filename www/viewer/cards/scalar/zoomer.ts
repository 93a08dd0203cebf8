/** Turns gestures into changes of the view: the x range of all charts, and the y range of one. */
import { type Axis, fit } from '../../charts/axis.js';
import type { Mark } from '../../charts/marks.js';
import type { ScalarData } from '../../charts/scalar-data.js';
import { scalarAxes } from '../../charts/scalar-figure.js';
import { pointSpacing } from '../../charts/scalar-reach.js';
import { type Grip, rounded, type Span, xRangeOf, yRangeOf, type Zoomer } from '../../charts/zoom.js';
import { type ChartSettings, settingsOf, type View, withSettings } from '../../model/view.js';
import type { Context } from '../../ui/context.js';
import { rangeOf } from './lines.js';

type Limits = Pick<ChartSettings, 'yMin' | 'yMax'>;

/** A mark leads to about this many points on either side of it. */
const POINTS_AROUND = { most: 20, least: 3 };

/** Moves the end of the axis that a value lies beyond. */
function limitsHolding({ min, max, log = false }: Axis, value: number): Limits {
  const wider = fit([Math.min(min, value), Math.max(max, value)], log, 0.1);
  const [yMin, yMax] = rounded([wider.min, wider.max]);
  return value > max ? { yMax } : { yMin };
}

export class ScalarZoomer implements Zoomer {
  /** The x range that this chart last asked for. */
  private asked: View['zoom'] | undefined;

  constructor(private readonly chart: () => { context: Context; id: string; data: ScalarData | undefined }) {}

  private get limits(): Limits {
    const { context, id } = this.chart();
    const { yMin, yMax } = settingsOf(context.view, id);
    return { yMin, yMax };
  }

  get zoomed(): Zoomer['zoomed'] {
    const { yMin, yMax } = this.limits;
    return { x: this.chart().context.view.zoom !== null, y: yMin !== undefined || yMax !== undefined };
  }

  /** Whether the x range is still the one that was chosen on this chart. */
  get leads(): boolean {
    return !!this.asked && this.asked === this.chart().context.view.zoom;
  }

  /** The points that are at hand, in the range that the view has now. */
  inViewRange(data: ScalarData): ScalarData {
    const { view } = this.chart().context;
    return { ...data, options: { ...data.options, range: rangeOf({ ...view, logX: data.options.logX ?? false }) } };
  }

  grip(): Grip | undefined {
    const { context, data } = this.chart();
    const whole = data?.xRange;
    if (!whole) return undefined;
    const { zoom } = context.view;
    const { limits } = this;
    const axes = this.axesOf(data);
    return {
      show: ({ x, y }) => {
        const range = y && yRangeOf(axes.y, y);
        this.change(x && xRangeOf(axes.x, x, whole), range && { yMin: range[0], yMax: range[1] });
      },
      restore: () => this.change(zoom, limits),
    };
  }

  reset(): void {
    const { x, y } = this.zoomed;
    this.change(x ? null : undefined, y ? { yMin: undefined, yMax: undefined } : undefined);
  }

  /** Zooms in around a mark's point, and widens the y range to hold it. Gives the new x range. */
  goTo({ x, y, owner }: Mark): Span | undefined {
    const { data } = this.chart();
    const whole = data?.xRange;
    if (!whole || !data.traces[owner]) return undefined;
    const axes = this.axesOf(data);
    const spacing = pointSpacing(data.traces[owner], x, whole);
    const closer = (axes.x.max - axes.x.min) / 8;
    const reach = Math.max(POINTS_AROUND.least * spacing, Math.min(POINTS_AROUND.most * spacing, closer));
    const around: Span = [Math.max(whole[0], x - reach), Math.min(whole[1], x + reach)];
    const zoom = around[0] < around[1] ? around : undefined;
    this.change(zoom, Number.isFinite(y) ? limitsHolding(axes.y, y) : undefined);
    return zoom;
  }

  /** From the view, since the painted axes lag behind a quick wheel or a held key. */
  private axesOf(data: ScalarData) {
    const { yMin, yMax } = this.limits;
    return scalarAxes(this.inViewRange(data), '', [yMin, yMax]);
  }

  private change(zoom: View['zoom'] | undefined, limits: Limits | undefined): void {
    const { context, id } = this.chart();
    if (zoom === undefined && !limits) return;
    if (zoom !== undefined) this.asked = zoom;
    context.change({ ...(zoom !== undefined && { zoom }), ...(limits && withSettings(context.view, id, limits)) });
  }
}
