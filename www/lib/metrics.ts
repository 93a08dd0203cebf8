/** Nested metrics and tag names. */
import { metricsCore } from '../core/metrics.js';
import { release } from '../core/release.js';
import { flattenWith, rewrapWith, strings } from './nested.js';

/** Plain objects or Maps, nested to any depth. Everything else is a leaf, arrays and tensors included. */
export type NestedMetrics = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown>;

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
  return rewrapWith(metricsCore(), metrics, options?.path);
}

/**
 * Every leaf, under its keys joined by "/". Empty maps leave nothing. Of two leaves that get one name, as in
 * `{ 'a/b': 1, a: { b: 2 } }`, the later is kept.
 */
export function flattenMetrics(metrics: NestedMetrics | object): Map<string, unknown> {
  return new Map(flattenWith(metricsCore(), metrics));
}

/** Tags by first path segment, all in natural order. Tags with no slash, or a leading one, form the group "". */
export function groupTags(tags: Iterable<string>): Map<string, string[]> {
  const list = strings(tags, 'tags');
  const groups = metricsCore().groupTags(list) as { name: string; members: number[] }[];
  return new Map(groups.map(({ name, members }) => [name, members.map((index) => list[index])]));
}

export function sortNaturally<Item>(items: readonly Item[], nameOf: (item: Item) => string = String): Item[] {
  const order = metricsCore().naturalOrder(items.map(nameOf)) as number[];
  return order.map((index) => items[index]);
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
    release(compiled);
  }
}
