/** Nested metrics and tag names. */
import { failure } from '../base/errors.js';
import { metricsCore } from '../core/metrics.js';

export { sortNaturally } from '../core/natural-order.js';

/** Plain objects or Maps, nested to any depth. Everything else is a leaf, arrays and tensors included. */
export type NestedMetrics = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown>;

export function isTensorLike(value: unknown): value is { dtype: string; shape: unknown[]; data: ArrayLike<unknown> } {
  const { dtype, shape, data } = (value ?? {}) as Record<string, unknown>;
  return typeof dtype === 'string' && Array.isArray(shape) && data !== undefined;
}

const maps = {
  entries(value: unknown): [string, unknown][] | undefined {
    if (value instanceof Map) return Array.from(value, ([key, item]) => [String(key), item]);
    if (typeof value !== 'object' || value === null || isTensorLike(value)) return undefined;
    // Looking two links up, rather than for Object.prototype, admits objects from other realms.
    const prototype: unknown = Object.getPrototypeOf(value);
    return prototype === null || Object.getPrototypeOf(prototype) === null ? Object.entries(value) : undefined;
  },
  rebuild: (like: unknown, entries: [string, unknown][]) =>
    like instanceof Map ? new Map(entries) : Object.fromEntries(entries),
};

function strings(items: unknown, name: string): string[] {
  const iterable = typeof items === 'object' && items !== null && Symbol.iterator in items;
  if (iterable) {
    const list = [...(items as Iterable<unknown>)];
    if (list.every((item) => typeof item === 'string')) return list;
  }
  throw failure('TypeError', 'NOT_STRINGS', `${name} must be a list of strings, such as ['client_work', 'train']`);
}

/**
 * Moves the value at `path` to the top-level key `model_metrics`, as TensorFlow Federated does. Whatever was under that
 * key is replaced. Maps along the path are copied, and the rest is shared with the input.
 */
export function extractAndRewrapMetrics(
  metrics: ReadonlyMap<string, unknown>,
  options: { path: readonly string[] },
): Map<string, unknown>;
export function extractAndRewrapMetrics(metrics: object, options: { path: readonly string[] }): Record<string, unknown>;
export function extractAndRewrapMetrics(metrics: object, options: { path: readonly string[] }): unknown {
  return metricsCore().rewrapMetrics(maps, metrics, strings(options?.path, 'path')) as unknown;
}

/** Every leaf, under its keys joined by "/". Empty maps leave nothing. */
export function flattenMetrics(metrics: NestedMetrics | object): Map<string, unknown> {
  return new Map(metricsCore().flattenMetrics(maps, metrics) as [string, unknown][]);
}

/** Tags by first path segment, all in natural order. Tags with no slash, or a leading one, form the group "". */
export function groupTags(tags: Iterable<string>): Map<string, string[]> {
  const list = strings(tags, 'tags');
  const groups = metricsCore().groupTags(list) as { name: string; members: number[] }[];
  return new Map(groups.map(({ name, members }) => [name, members.map((index) => list[index])]));
}

/**
 * For each name, what a user's regular expression captures in it, or undefined if it does not match. Letter case is
 * ignored, and matching takes linear time. Throws `INVALID_PATTERN`.
 */
export function captureAll(pattern: string, names: readonly string[]): (string | undefined)[] {
  // The core folds the case of ASCII letters only.
  const fold = (text: string) => text.replace(/[^\0-\x7f]+/g, (letters) => letters.toLowerCase());
  const compiled = new (metricsCore().Pattern)(fold(pattern));
  try {
    return names.map((name) => compiled.capture(fold(name)));
  } finally {
    compiled.free();
  }
}
