/** The part of dagre that is used here. Its own declarations import without extensions, and do not resolve. */
import * as dagre from '@dagrejs/dagre';
import type { Point, Size } from './boxes.js';

/** After `layout`, nodes and the labels of edges have their centres. */
interface Graph {
  setGraph(gaps: { nodesep: number; ranksep: number; edgesep: number }): Graph;
  setNode(key: string, size: Size): void;
  setEdge(from: string, to: string, label: Size & { labelpos: 'c' }): void;
  graph(): Size;
  node(key: string): Point;
  edge(from: string, to: string): Point & { points: Point[] };
}

export const { Graph, layout } = dagre as unknown as { Graph: new () => Graph; layout: (graph: Graph) => void };
