/** Nested metrics. The logs module has these functions too, so that `append` does not need the metrics module. */
import { failure } from '../base/errors.js';
import type { metricsCore } from '../core/metrics.js';

type Core = Pick<ReturnType<typeof metricsCore>, 'rewrapMetrics' | 'flattenMetrics'>;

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

export function strings(items: unknown, name: string): string[] {
  const iterable = typeof items === 'object' && items !== null && Symbol.iterator in items;
  if (iterable) {
    const list = [...(items as Iterable<unknown>)];
    if (list.every((item) => typeof item === 'string')) return list;
  }
  throw failure('TypeError', 'NOT_STRINGS', `${name} must be a list of strings, such as ['client_work', 'train']`);
}

export function rewrapWith(core: Core, metrics: object, path: readonly string[]): object {
  return core.rewrapMetrics(maps, metrics, strings(path, 'path')) as object;
}

/** Every leaf in order. Two may have one name. */
export function flattenWith(core: Core, metrics: object): [string, unknown][] {
  return core.flattenMetrics(maps, metrics) as [string, unknown][];
}
