/** The display names and descriptions that the shown runs give a tag. */
import type { Kind } from '../../protocol/data.js';
import type { Subject } from './groups.js';
import type { Model } from './model.js';
import { hasTag } from './runs.js';

export interface TagNote {
  tag: string;
  displayName: string;
  description: string;
  /** The runs that say so, unless all with the tag do. */
  only?: string[];
}

/** Each subject is one run. */
export function tagNotes(
  { catalog, tags }: Pick<Model, 'catalog' | 'tags'>,
  kind: Kind,
  tag: string,
  subjects: readonly Subject[],
): TagNote[] {
  return tags.about(kind, tag).flatMap(({ tag: index, runs, displayName, description }) => {
    const names = new Set(runs.map((run) => catalog.runs[run].name));
    const having = subjects.filter(({ runs: [run] }) => hasTag(run, index));
    const saying = having.filter(({ runs: [run] }) => names.has(run.borrowed?.get(index) ?? run.name));
    if (saying.length === 0) return [];
    const only = saying.length < having.length ? saying.map(({ label }) => label) : undefined;
    return { tag, displayName, description, only };
  });
}

/** Nothing if the runs give different ones. */
export function displayNameOf(tag: string, notes: readonly TagNote[]): string | undefined {
  const names = new Set(notes.flatMap((note) => (note.tag === tag && note.displayName.trim()) || []));
  return names.size === 1 ? [...names][0] : undefined;
}
