/** The marks at a plot's edge, as things to point at. Each stands for a point that cannot be drawn in its place. */
import { type Figure, type Frame, type PlacedMark, placeMarks, type Pointer } from './figure.js';

export interface Mark extends PlacedMark {
  /** The index of its line. */
  owner: number;
}

/** From left to right. Of marks in one place, the one in front comes first. */
export function edgeMarks({ shapes }: Figure, frame: Frame): Mark[] {
  const marks = shapes.flatMap((shape) =>
    shape.type === 'marks' && shape.glyph !== 'dot'
      ? placeMarks(shape, frame).map((mark) => ({ ...mark, owner: shape.owner ?? 0 }))
      : [],
  );
  return marks.reverse().sort((a, b) => a.left - b.left);
}

export function markNear(marks: Mark[], [left, top]: Pointer, reach: number): Mark | undefined {
  const distance = (mark: Mark) => Math.hypot(mark.left - left, mark.top - top);
  return marks
    .filter((mark) => distance(mark) <= reach)
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}

/** The mark after the pointer, or before it, going round at the ends. */
export function nextMark(marks: Mark[], pointer: Pointer | undefined, backwards: boolean): Mark | undefined {
  const side = ({ left, top }: Mark) => (pointer ? left - pointer[0] || top - pointer[1] : 0);
  const ordered = marks.toSorted((a, b) => a.left - b.left || a.top - b.top);
  if (backwards) return ordered.findLast((mark) => side(mark) < 0) ?? ordered.at(-1);
  return ordered.find((mark) => side(mark) > 0) ?? ordered.at(0);
}
