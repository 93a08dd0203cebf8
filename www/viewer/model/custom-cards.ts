/** The charts of the runs' custom-scalar layouts. */
import type { Layout } from '../../protocol/data.js';
import type { RunFacts } from '../../protocol/state.js';
import type { CardDefinition } from './card-definition.js';
import type { Card, CardTag } from './cards.js';
import { matching } from './match.js';
import type { Tags } from './tags.js';

type Chart = Layout[number]['charts'][number];

const LOOK_AROUND = /\(\?<?[=!]/;

function matchPattern(pattern: string, scalars: string[]): { tags: readonly string[]; warning?: string } {
  // TensorBoard matches these from the start of the tag, and minds their case.
  const { items, error } = matching(`(?-i)^(?:${pattern})`, scalars, String);
  if (error !== undefined) {
    const cause = LOOK_AROUND.test(pattern) ? 'look-ahead and look-behind are not supported' : error;
    return { tags: [], warning: `The pattern “${pattern}” cannot be used: ${cause}.` };
  }
  return { tags: items, warning: items.length === 0 ? `The pattern “${pattern}” matches no tag.` : undefined };
}

function contentsOf({ multiline, margin }: Chart, known: Tags): Pick<Card, 'tags' | 'warnings'> {
  const matches = multiline.map((pattern) => matchPattern(pattern, known.scalars));
  const lines = Array.from(new Set(matches.flatMap(({ tags }) => tags)), (tag) => ({ tag, label: tag }));
  const margins = margin.map(({ value, lower, upper }): CardTag => ({
    tag: value,
    label: value,
    margin: [lower, upper],
  }));
  const named = new Set(margin.flatMap(({ value, lower, upper }) => [value, lower, upper]));
  const missing = [...named].filter((tag) => known.indexOf('scalar', tag) === undefined);
  const warnings = [
    ...matches.flatMap(({ warning }) => warning ?? []),
    ...missing.map((tag) => `There is no tag “${tag}”.`),
    ...(multiline.length + margin.length === 0 ? ['The layout gives this chart no tags.'] : []),
  ];
  return { tags: [...lines, ...margins], warnings: warnings.length > 0 ? warnings : undefined };
}

function pathOf(category: string, { title, multiline, margin }: Chart): string {
  const name = title || [...multiline, ...margin.map(({ value }) => value)].join(', ') || 'Untitled';
  return category ? `${category}/${name}` : name;
}

/** Numbers a name from its second use on. */
function numberer(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use > 1 ? `${name} (${use})` : name;
  };
}

/** A chart that several runs define alike is shown once. Those that only share a title are all shown. */
export function customCards(facts: readonly RunFacts[], definitions: readonly CardDefinition[], tags: Tags): Card[] {
  const definition = definitions.find(({ kind, joinsTags }) => kind === 'scalar' && joinsTags);
  if (!definition) return [];
  const uniqueId = numberer();
  const uniquePath = numberer();
  const cards = new Map<string, Card>();
  for (const { title: category, charts } of facts.flatMap(({ layout }) => layout)) {
    for (const chart of charts) {
      const key = JSON.stringify([category, chart]);
      if (cards.has(key)) continue;
      const id = uniqueId(`custom:${category}/${chart.title}`);
      cards.set(key, { id, definition, path: uniquePath(pathOf(category, chart)), ...contentsOf(chart, tags) });
    }
  }
  return [...cards.values()];
}
