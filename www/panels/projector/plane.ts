/** Where the points lie in a picture. Both axes have one scale, so that distances can be trusted. */

/** The longer side of the picture. It is larger than any window, since a camera fits it only by shrinking. */
const EXTENT = 8000;

export interface Plane {
  x: Float64Array;
  y: Float64Array;
  width: number;
  height: number;
  /** The points that have a place, in the order to paint them. */
  order: Uint32Array;
}

/** Files are often sorted by class, and the last class would then cover the others. This order is spread evenly. */
function interleaved(points: number[]): Uint32Array {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  let stride = Math.ceil(points.length * 0.618);
  while (points.length > 0 && divisor(points.length, stride) > 1) stride++;
  return Uint32Array.from(points, (_, i) => points[(i * stride) % points.length]);
}

export function planeOf(across: Float32Array, up: Float32Array): Plane {
  const placed = [];
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let point = 0; point < across.length; point++) {
    if (!Number.isFinite(across[point] + up[point])) continue;
    placed.push(point);
    left = Math.min(left, across[point]);
    right = Math.max(right, across[point]);
    bottom = Math.min(bottom, up[point]);
    top = Math.max(top, up[point]);
  }
  const unit = EXTENT / (Math.max(right - left, top - bottom) || 1);
  return {
    x: new Float64Array(across).map((value) => (value - left) * unit),
    y: new Float64Array(up).map((value) => (top - value) * unit),
    width: (right - left) * unit,
    height: (top - bottom) * unit,
    order: interleaved(placed),
  };
}
