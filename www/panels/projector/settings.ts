/** The panel's part of the view, whose values may be stale or of another type. */
import type { Metric } from '../../lib/projector.js';
import type { PanelState } from '../../viewer/ui/panel.js';

export const MAX_COMPONENTS = 8;
export const NEIGHBOUR_COUNTS = [5, 15, 50];

export interface Settings {
  method: 'pca' | 'umap';
  /** The components on the two axes, counted from 1. */
  x: number;
  y: number;
  metric: Metric;
  /** For UMAP. */
  neighbours: number;
  seed: number;
  /** The place of a column, or -1 for none. */
  color: number | undefined;
  pictures: boolean;
  names: boolean;
  selected: number | undefined;
}

function whole(value: unknown, least: number, most: number): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most ? value : undefined;
}

export function settingsOf(state: PanelState): Settings {
  return {
    method: state.method === 'umap' ? 'umap' : 'pca',
    x: whole(state.x, 1, MAX_COMPONENTS) ?? 1,
    y: whole(state.y, 1, MAX_COMPONENTS) ?? 2,
    metric: state.metric === 'euclidean' ? 'euclidean' : 'cosine',
    neighbours: NEIGHBOUR_COUNTS.find((count) => count === state.neighbours) ?? 15,
    seed: whole(state.seed, 0, 2 ** 32 - 1) ?? 0,
    color: whole(state.color, -1, Infinity),
    pictures: state.pictures !== false,
    names: state.names !== false,
    selected: whole(state.selected, 0, 2 ** 32 - 1),
  };
}
