/** Puts the points in a plane, and says what that plane shows of them. */
import { count } from '../../base/format.js';
import type { Size } from '../../lib/projector.js';
import type { TaskRunner } from '../shared/task-runner.js';
import { type Plane, planeOf } from './plane.js';
import type { Settings } from './settings.js';
import type { Source } from './tasks.js';

type Run = TaskRunner<typeof import('./tasks.js')>;

export interface Projection {
  plane: Plane | undefined;
  /** 1 when it is done. */
  progress: number;
  axes?: [across: string, up: string];
  caption: string;
  notes: string[];
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export async function byPca(run: Run, signal: AbortSignal, source: Source, settings: Settings): Promise<Projection> {
  const { scores, shares, hasConverged } = await run(signal, 'components', source, Math.max(settings.x, settings.y));
  // There are no more components than dimensions, so along any other nothing varies.
  const [across, up] = [settings.x, settings.y].map((number) => ({
    scores: scores.at(number - 1) ?? new Float32Array(scores[0].length),
    share: shares.at(number - 1) ?? 0,
    name: `PC ${number}`,
  }));
  const shown = settings.x === settings.y ? across.share : across.share + up.share;
  return {
    plane: planeOf(across.scores, up.scores),
    progress: 1,
    axes: [`${across.name} (${percent(across.share)})`, `${up.name} (${percent(up.share)})`],
    caption: shares[0] > 0 ? `This plane explains ${percent(shown)} of the variance.` : 'All points are the same.',
    notes: hasConverged ? [] : ['Many components are about equally strong, and these axes are mixtures of them.'],
  };
}

/** One slice of the work. */
export async function byUmap(
  run: Run,
  signal: AbortSignal,
  source: Source,
  settings: Settings,
  { finite }: Size,
): Promise<Projection> {
  const { metric, neighbours, seed } = settings;
  const { share, placed, axes } = await run(signal, 'umap', source, { metric, neighbours, seed });
  const sampled = `UMAP shows a random ${placed.toLocaleString('en-US')} of the ${count(finite, 'point')}. Search and nearest neighbours use all of them.`;
  return {
    plane: axes && planeOf(axes[0], axes[1]),
    progress: share,
    caption: 'UMAP keeps neighbours together; the sizes of clusters and gaps mean little.',
    notes: placed < finite ? [sampled] : [],
  };
}
