/** Promoting a subtree: its tags move under `model_metrics`, as TensorFlow Federated's rewrapping moves them. */
import { extractAndRewrapMetrics, flattenMetrics } from '../../lib/metrics.js';

export const MODEL_METRICS = 'model_metrics';

/** Where each promoted tag goes, and by which path. Every path is rewrapped by itself, so none overwrites another. */
export function promote(
  tags: readonly string[],
  paths: readonly string[],
): Map<string, { path: string; label: string }[]> {
  const moved = new Map<string, { path: string; label: string }[]>();
  for (const label of new Set(paths)) {
    const path = label.split('/');
    const subtree = new Map(
      tags.filter((tag) => tag.startsWith(`${label}/`)).map((tag) => [tag.slice(label.length + 1), tag]),
    );
    if (subtree.size === 0) continue;
    const metrics = path.reduceRight<Map<string, unknown>>((inner, key) => new Map([[key, inner]]), subtree);
    const rewrapped = extractAndRewrapMetrics(metrics, { path }).get(MODEL_METRICS);
    for (const [to, tag] of flattenMetrics(new Map([[MODEL_METRICS, rewrapped]])) as Map<string, string>) {
      moved.set(tag, [...(moved.get(tag) ?? []), { path: to, label }]);
    }
  }
  return moved;
}

/** Every path that has tags under it. */
export function subtrees(tags: readonly string[]): string[] {
  const paths = new Set<string>();
  for (const tag of tags) {
    for (let end = tag.indexOf('/', 1); end > 0; end = tag.indexOf('/', end + 1)) paths.add(tag.slice(0, end));
  }
  return [...paths];
}

/** Where federated training and evaluation keep the model's metrics, in that order. */
export function federatedSubtrees(tags: readonly string[]): string[] {
  const paths = subtrees(tags.filter((tag) => tag.includes('client_work/')));
  return ['client_work/train', 'client_work/eval/current_round_metrics'].flatMap((end) =>
    paths.filter((path) => `/${path}`.endsWith(`/${end}`)),
  );
}
