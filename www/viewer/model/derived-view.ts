/** What adding, changing and removing a derived tag do to the view. */
import { tagTab } from './tabs.js';
import type { Derived, View } from './view.js';

/** Its tab opens. `replaced` is the tag that it had before. */
export function withDerived(view: View, derived: Derived, replaced = derived.tag): Partial<View> {
  const others = view.derived.filter(({ tag }) => tag !== derived.tag && tag !== replaced);
  const isAxis = typeof view.x === 'object' && view.x.tag === replaced;
  const x = isAxis ? { tag: derived.tag } : view.x;
  return { derived: [...others, derived], x, tab: tagTab(derived.tag.split('/')[0]), search: '' };
}

export function withoutDerived(view: View, tag: string): Partial<View> {
  const isAxis = typeof view.x === 'object' && view.x.tag === tag;
  return {
    derived: view.derived.filter((other) => other.tag !== tag),
    metrics: view.metrics?.filter((metric) => metric !== tag) ?? null,
    ...(isAxis && { x: 'step', zoom: null }),
  };
}
