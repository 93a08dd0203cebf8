/** A model's graph, for its panel. `src/graph/view.rs` explains the fields. None of this is public. */
import { graphsCore } from '../core/graphs.js';

export interface Item {
  id: number;
  label: string;
  class: string;
  name: string;
  isScope: boolean;
  isEnd: boolean;
  size: number;
  within: number[];
}

export interface Outline {
  shown: number;
  folded: number;
  open: number[];
  faults: string[];
}

export interface Link {
  from: number;
  to: number;
  label: string;
}

export interface Scope {
  children: Item[];
  outside: Item[];
  links: Link[];
}

export interface Neighbour {
  item?: Item;
  name: string;
  about: string;
  shape?: string;
}

export interface Details {
  item: Item;
  op: string;
  device: string;
  attributes: [name: string, value: string][];
  shapes: string[];
  inputs: Neighbour[];
  users: Neighbour[];
  unlisted: number;
}

export interface ModelGraph {
  outline(): Outline;
  /** The root is 0. */
  scope(id: number): Scope | undefined;
  search(text: string, most: number): [first: Item[], count: number];
  trace(id: number): Uint32Array;
  details(id: number): Details | undefined;
  free(): void;
}

export function readGraph(form: string, bytes: Uint8Array, withPlumbing: boolean): ModelGraph {
  return new (graphsCore().ModelGraph)(form, bytes, withPlumbing);
}
