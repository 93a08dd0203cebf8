/** Embeddings, for their panel. The modules of `src/projector` explain the fields. None of this is public. */
import { projectorCore } from '../core/projector.js';

export type Metric = 'cosine' | 'euclidean';

export interface Size {
  points: number;
  dimensions: number;
  /** The points that have no NaN or infinity. */
  finite: number;
}

export interface Components {
  scores: Float32Array[];
  shares: Float64Array;
  hasConverged: boolean;
}

export interface Column {
  name: string;
  values: string[];
  codes: Uint32Array;
}

export type Neighbour = [point: number, distance: number];

export interface Vectors {
  size(): Size;
  components(count: number): Components;
  sample(most: number, seed: number): Uint32Array;
  nearest(points: Uint32Array, metric: Metric, count: number, among?: Uint32Array): Neighbour[][];
  free(): void;
}

export function readVectors(file: Uint8Array, shape: number[]): Vectors {
  return new (projectorCore().Vectors)(file, Uint32Array.from(shape));
}

export function metadataColumns(file: Uint8Array, points: number): Column[] {
  return projectorCore().metadataColumns(file, points) as Column[];
}

export function arrayColumn(name: string, file: Uint8Array, points: number): Column {
  return projectorCore().arrayColumn(name, file, points) as Column;
}
