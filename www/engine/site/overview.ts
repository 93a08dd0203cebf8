/** Answers from a site's overviews, where they hold just what was asked for. */
import type { Curve, LineSummary } from '../../protocol/data.js';
import type { Request } from '../../protocol/queries.js';
import { type Outline, OVERVIEW_OPTIONS, type Overview } from '../../protocol/site.js';
import type { SketchedCurves } from '../../protocol/sketch.js';
import { decodeSketch } from '../../protocol/codecs/sketch.js';
import { decodeValue } from '../../protocol/codecs/wire.js';
import { damagedSite } from './files.js';

/** By run. */
export function parseOverview(bytes: Uint8Array): Map<string, Outline> {
  const overview = { ...(decodeValue(bytes) as Overview) };
  const { lines } = overview;
  const isLine = (line: Outline['line'] | null) => line?.sketch instanceof Uint8Array && line.summary instanceof Object;
  if (!Array.isArray(lines) || !lines.every(isLine)) throw damagedSite('an overview has no lines');
  return new Map(lines.map((line) => [line.run, { overview, line }]));
}

/** Whether it is for a picture of whole lines, drawn as they are by default. */
function isPlainPicture({ options = {}, sketch }: Request<'curves'>): boolean {
  const { x = 'step', superseded, range, logX, logY, clipOutliers, everyPoint } = options;
  const isDefault = x === OVERVIEW_OPTIONS.x && superseded === OVERVIEW_OPTIONS.superseded;
  const hasLimits = range !== undefined || sketch?.yMin !== undefined || sketch?.yMax !== undefined;
  return sketch !== undefined && isDefault && !hasLimits && !logX && !logY && !clipOutliers && !everyPoint;
}

/** Lines that would each get one weight by themselves get it together too. */
function hasWeight(outlines: readonly Outline[], asked: number | 'auto'): boolean {
  const [{ overview: first }] = outlines;
  if (outlines.some(({ overview }) => overview.smoothing !== first.smoothing)) return false;
  if (asked !== 'auto') return asked === first.smoothing;
  const lines = new Set(outlines.map(({ line }) => line));
  const isAll = lines.size === first.lines.length && first.lines.every((line) => lines.has(line));
  return isAll || outlines.every(({ line }) => line.ownSmoothing === first.smoothing);
}

function spanOf(ranges: readonly (readonly [number, number] | undefined)[]): [number, number] | undefined {
  const known = ranges.filter((range) => range !== undefined).filter(([low, high]) => low <= high);
  if (known.length === 0) return undefined;
  return [
    known.reduce((low, range) => Math.min(low, range[0]), Infinity),
    known.reduce((high, range) => Math.max(high, range[1]), -Infinity),
  ];
}

/** Nothing if the picture is finer than the overviews, or smoothed otherwise. */
function curvesFrom(outlines: readonly Outline[], request: Request<'curves'>): SketchedCurves | undefined {
  const { pixels = Infinity, smoothing = 0 } = request.options ?? {};
  const { rows = Infinity } = request.sketch ?? {};
  const isFineEnough = outlines.every(({ overview }) => pixels <= overview.pixels && rows <= overview.rows);
  if (!isFineEnough || !hasWeight(outlines, smoothing)) return undefined;
  const each = outlines.map(({ line }) => decodeSketch(line.sketch));
  if (each.some(({ curves }) => curves.length !== 1)) throw damagedSite('an overview has no lines');
  return {
    curves: each.map(({ curves }): Curve => curves[0]),
    xRange: spanOf(each.map(({ xRange }) => xRange)),
    yRange: spanOf(each.map(({ yRange }) => yRange)),
    smoothing: outlines[0].overview.smoothing,
    sketch: {
      xSlack: each.reduce((most, { sketch }) => Math.max(most, sketch?.xSlack ?? 0), 0),
      rounded: spanOf(each.map(({ sketch }) => sketch?.rounded)) ?? [NaN, NaN],
    },
  };
}

/** Nothing unless every line has an outline, and those hold the answer. `outlinesOf` fetches them. */
export async function fromOverviews(
  request: Request,
  outlinesOf: () => Promise<(Outline | undefined)[]>,
): Promise<SketchedCurves | LineSummary[] | undefined> {
  if (request.type !== 'summarize' && !(request.type === 'curves' && isPlainPicture(request))) return undefined;
  if (!request.lines.every((line) => 'run' in line && typeof line.run === 'string')) return undefined;
  const outlines = (await outlinesOf()).filter((outline) => outline !== undefined);
  if (outlines.length < request.lines.length) return undefined;
  if (request.type === 'curves') return curvesFrom(outlines, request);
  return outlines.map(({ line }) => structuredClone(line.summary));
}
