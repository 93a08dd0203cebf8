import type { JsonValue } from './data.js';

/** Nested maps become keys joined by "/". */
export function flattened(nested: Record<string, JsonValue>, prefix = ''): [string, JsonValue][] {
  return Object.entries(nested).flatMap(([key, value]) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? flattened(value, `${prefix}${key}/`)
      : [[prefix + key, value]],
  );
}
