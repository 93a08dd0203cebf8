/** Each run's result against one hyperparameter. */
import { svg, type SVGTemplateResult } from 'lit';
import { formatNumber, shortened } from '../../base/format.js';
import { type Axis, fit, scaleOf, type Tick, ticksAcross, ticksOf } from '../charts/axis.js';
import { colorStyle } from '../model/colors.js';
import { compareValues, type Hparam, hparamText } from '../model/hparams.js';
import type { Run } from '../model/runs.js';
import { finiteRange } from './sparkline.js';

export interface Trial {
  run: Run;
  color: number;
  result: number;
}

export const SCATTER_HEIGHT = 250;
const MARGIN = { left: 62, right: 14, top: 8, bottom: 40 };
/** Positive values that span this factor get a log axis. */
const LOG_SPAN = 30;
const MOST_CATEGORIES_NAMED = 12;

function axisOver(values: number[], label: string): Axis {
  const range = finiteRange(values);
  const log = range !== undefined && range[0] > 0 && range[1] / range[0] >= LOG_SPAN;
  return { ...fit(range, log, 0.05), log, label: log ? `${label} (log scale)` : label };
}

interface Across {
  label: string;
  ticks: Tick[];
  shareOf(value: Hparam, index: number): number;
}

function acrossOf(values: Hparam[], key: string, pixels: number): Across {
  const levels = [...new Set(values)].sort(compareValues);
  if (levels.length > 5 && values.every((value) => typeof value === 'number')) {
    const axis = axisOver(values, key);
    return { label: axis.label, ticks: ticksAcross(axis, pixels), shareOf: (value) => scaleOf(axis)(Number(value)) };
  }
  const middle = (level: number) => (level + 0.5) / levels.length;
  const letters = Math.max(3, Math.floor(pixels / levels.length / 7));
  const ticks = levels.map((level, i) => ({ at: middle(i), label: shortened(hparamText(level), letters) }));
  // Runs with one value are spread a little, so that they do not hide each other.
  const spread = (index: number) => (((index * 0.618) % 1) - 0.5) * (0.4 / levels.length);
  return {
    label: key,
    ticks: levels.length <= MOST_CATEGORIES_NAMED ? ticks : [],
    shareOf: (value, index) => middle(levels.indexOf(value)) + spread(index),
  };
}

export function renderScatter(
  all: Trial[],
  key: string,
  metric: string,
  width: number,
  light: (runs?: Run[]) => void,
): SVGTemplateResult {
  const trials = all.flatMap((trial) => {
    const value = trial.run.hparams.get(key);
    return value === undefined ? [] : { ...trial, value };
  });
  const { left, top } = MARGIN;
  const room = width - left - MARGIN.right;
  const bottom = SCATTER_HEIGHT - MARGIN.bottom;
  const across = acrossOf(
    trials.map(({ value }) => value),
    key,
    room,
  );
  const up = axisOver(
    trials.map(({ result }) => result),
    metric,
  );
  const x = (share: number) => left + share * room;
  const y = (share: number) => bottom - share * (bottom - top);
  const dot = ({ run, color, value, result }: (typeof trials)[number], i: number) =>
    svg`<circle cx=${x(across.shareOf(value, i))} cy=${y(scaleOf(up)(result))} r="4" .style=${colorStyle(color)} @pointerenter=${() => light([run])} @pointerleave=${() => light()}><title>${`${run.label}\n${key}: ${hparamText(value)}\n${metric}: ${formatNumber(result)}`}</title></circle>`;
  return svg`${across.ticks.map(({ at, label }) => svg`<path d="M${x(at)} ${top}V${bottom}" /><text x=${x(at)} y=${bottom + 15} text-anchor="middle">${label}</text>`)}
    ${ticksOf(up, 5).map(({ at, label }) => svg`<path d="M${left} ${y(at)}h${room}" /><text x=${left - 6} y=${y(at) + 4} text-anchor="end">${label}</text>`)}
    <text x=${x(0.5)} y=${SCATTER_HEIGHT - 5} text-anchor="middle">${across.label}</text>
    <text transform="translate(11 ${y(0.5)}) rotate(-90)" text-anchor="middle">${shortened(up.label, 36)}</text>
    ${trials.map(dot)}`;
}
