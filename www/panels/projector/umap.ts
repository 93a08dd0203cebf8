/** UMAP, a little at a time, so that it can show its progress and be given up. How it is cut up changes no result. */
import { UMAP } from 'umap-js';
import { failure } from '../../base/errors.js';
import type { Metric, Neighbour, Vectors } from '../../lib/projector.js';

/** More take minutes, so this many are drawn by the seed. */
const MAX_POINTS = 10_000;
const MIN_POINTS = 5;
/** How many points' neighbours are sought at once. */
const BATCH = 32;
/** Of the progress, what finding the neighbours counts for. */
const SEARCH_SHARE = 0.3;
/** The layout starts within about this far of the origin. */
const START_REACH = 10;

export interface UmapSettings {
  metric: Metric;
  neighbours: number;
  seed: number;
}

export interface UmapProgress {
  /** 1 when it is done. */
  share: number;
  /** How many points it lays out. */
  placed: number;
  /** Once it has begun to move them: x and y for every point, which are NaN for one that is left out. */
  axes?: Float32Array[];
}

/** The generator of Numerical Recipes, whose high bits are the ones that are used. */
function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export class UmapRun {
  private readonly points: Uint32Array;
  private readonly places: Map<number, number>;
  /** For each of `points`: itself, and then its neighbours, by their places. */
  private readonly indices: number[][] = [];
  private readonly distances: number[][] = [];
  private layout: { umap: UMAP; epoch: number; epochs: number } | undefined;

  constructor(
    vectors: Vectors,
    private readonly settings: UmapSettings,
  ) {
    this.points = vectors.sample(MAX_POINTS, settings.seed);
    this.places = new Map(Array.from(this.points, (point, place) => [point, place]));
    if (this.points.length < MIN_POINTS)
      throw failure('ValueError', 'TOO_FEW', `UMAP needs ${MIN_POINTS} points or more`);
  }

  private get neighbours(): number {
    return Math.min(this.settings.neighbours, this.points.length - 1);
  }

  private get share(): number {
    const { layout } = this;
    if (!layout) return (SEARCH_SHARE * this.indices.length) / this.points.length;
    return layout.epoch === layout.epochs ? 1 : SEARCH_SHARE + ((1 - SEARCH_SHARE) * layout.epoch) / layout.epochs;
  }

  advance(vectors: Vectors, milliseconds: number): UmapProgress {
    const end = performance.now() + milliseconds;
    while (this.share < 1 && performance.now() < end) {
      if (this.layout) this.layout.epoch = this.layout.umap.step();
      else if (this.indices.length < this.points.length) this.findNeighbours(vectors);
      else this.startLayout(vectors);
    }
    return { share: this.share, placed: this.points.length, axes: this.axes(vectors.size().points) };
  }

  /** Exact, where the library's own search is approximate, and cannot be interrupted. */
  private findNeighbours(vectors: Vectors): void {
    const batch = this.points.subarray(this.indices.length, this.indices.length + BATCH);
    for (const found of vectors.nearest(batch, this.settings.metric, this.neighbours - 1, this.points)) {
      const place = this.indices.length;
      // A vector of zeros has no direction, so it is its only neighbour.
      const all = found.length > 0 ? found : Array<Neighbour>(this.neighbours - 1).fill([-1, 1]);
      this.indices.push([place, ...all.map(([point]) => this.places.get(point) ?? place)]);
      this.distances.push([0, ...all.map(([, distance]) => distance)]);
    }
  }

  private startLayout(vectors: Vectors): void {
    const random = randomFrom(this.settings.seed);
    const umap = new UMAP({ nNeighbors: this.neighbours, random });
    umap.setPrecomputedKNN(this.indices, this.distances);
    // With the neighbours given, it only counts the rows.
    const epochs = umap.initializeFit(this.indices);
    // From the library's random start, clusters end up torn, and their places mean nothing.
    const { scores } = vectors.components(2);
    const reach = this.points.reduce((most, point) => Math.max(most, Math.abs(scores[0][point])), 0) || 1;
    for (const [place, position] of umap.getEmbedding().entries()) {
      for (const axis of [0, 1]) {
        const score = scores.at(axis)?.[this.points[place]] ?? 0;
        position[axis] = (START_REACH * score) / reach + (random() - 0.5) / 10;
      }
    }
    this.layout = { umap, epoch: 0, epochs };
  }

  private axes(count: number): Float32Array[] | undefined {
    const positions = this.layout?.umap.getEmbedding();
    if (!positions) return undefined;
    return [0, 1].map((axis) => {
      const values = new Float32Array(count).fill(NaN);
      this.points.forEach((point, place) => (values[point] = positions[place][axis]));
      return values;
    });
  }
}
