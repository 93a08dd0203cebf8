/** What is drawn of a graph, and the sizes that the layout and the drawing agree on. */
import type { Item } from '../../lib/graph.js';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Its point is its top left corner. */
export interface Box extends Point, Size {
  item: Item;
  /** A stub stands, inside an open scope, for something beyond it. */
  role: 'node' | 'closed' | 'open' | 'stub';
  title: string;
  subtitle: string;
}

export interface Arrow {
  from: number;
  to: number;
  points: Point[];
  /** At its middle. */
  label?: Point & { text: string };
}

export interface Picture extends Size {
  /** A scope comes before what it holds. */
  boxes: Box[];
  arrows: Arrow[];
  /** Edges that were left out, since there were too many to lay out. */
  omitted: number;
}

export const HEADER_HEIGHT = 28;
export const TITLE_SIZE = 13;
export const SMALL_SIZE = 11;
const MAX_LETTERS = 32;

/** The end of a name tells it from its neighbours, so the middle goes. */
export function shortened(text: string): string {
  const letters = [...text];
  if (letters.length <= MAX_LETTERS) return text;
  return `${letters.slice(0, 17).join('')}…${letters.slice(-14).join('')}`;
}

/** A generous guess, since the layout may run where there is no font. */
export function widthOf(text: string, fontSize: number): number {
  const ems = [...text].map((letter) => (letter > '\u2e7f' ? 1.1 : /[A-Zmw…×]/.test(letter) ? 0.8 : 0.62));
  return Math.ceil(fontSize * ems.reduce((sum, em) => sum + em, 0));
}
