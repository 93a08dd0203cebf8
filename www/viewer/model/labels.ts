/** Short labels for long names, made by leaving out what tells the names apart least. */
import { groupBy } from '../../base/collections.js';
import { type Word, wordsOf } from './name-words.js';

/** Names are cut only while one of their kind is longer than this, which is a line of the run list. */
const FITS = 28;
/** What only one experiment's runs share still says something, so it is kept for longer. */
const FAMILY_FITS = 36;
/** Leaving out fewer characters than these is not worth an ellipsis. */
const LEAST_AT_END = 4;
const LEAST_IN_MIDDLE = 7;
/** How deep experiments may lie within experiments, and how many runs make one. */
const MAX_DEPTH = 3;
const LEAST_FAMILY = 3;

/** A first folder up to this long may be the name of a source. */
const MAX_FOLDER = 16;

/** A word, or a setting with its value, such as `lr=0.1` or `version_3`. */
interface Term extends Word {
  setting?: string;
  /** Equal for the terms of two names that play the same part. */
  role: string;
}

interface Name {
  text: string;
  terms: Term[];
  /** How many of its first characters are never left out. */
  fixed: number;
  omitted: ReadonlySet<Term>;
  label: string;
}

/** Terms that these names could all do without. */
interface Cut {
  names: Name[];
  omits(term: Term): boolean;
  /** It is made only if a label is longer than this. */
  limit?: number;
}

const isAlphabetic = ({ text, kind }: Word) => kind === 'text' && /^\p{L}+$/u.test(text);

/** Whether a number after this gap would be the rest of the term's own, as in `lr_0_001`, `0,5` and `100_000`. */
const endsInNumber = ({ text, kind }: Term, gap: string) =>
  /^[_,]$/.test(gap) && (kind === 'number' || (kind === 'text' && /[\W_]\d+$|\D0$/.test(text)));

function termsOf(name: string): Term[] {
  const terms: Term[] = [];
  for (const word of wordsOf(name)) {
    const last = terms.at(-1);
    const gap = name.slice(last?.end, word.start);
    const isNumber = word.kind === 'number';
    if (last && (gap === '=' || (isNumber && gap.length === 1 && isAlphabetic(last)))) {
      last.setting ??= last.text;
      last.kind = 'text';
    } else if (!last || !isNumber || !endsInNumber(last, gap)) {
      terms.push({ text: word.text, start: word.start, end: word.end, kind: word.kind, setting: undefined, role: '' });
      continue;
    }
    last.text = name.slice(last.start, word.end);
    last.end = word.end;
  }
  const seen = new Map<string, number>();
  for (const [place, term] of terms.entries()) {
    seen.set(term.text, (seen.get(term.text) ?? 0) + 1);
    // Only its place says what a bare number means.
    term.role = term.kind === 'number' ? `${term.text} at ${place}` : `${term.text} ${seen.get(term.text)}`;
  }
  return terms;
}

function countRoles(names: Name[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { terms } of names) for (const { role } of terms) counts.set(role, (counts.get(role) ?? 0) + 1);
  return counts;
}

/** The roles that every name has, in the same order: `en_to_de` and `de_to_en` share only `to`. */
function sharedRoles(names: Name[]): Set<string> {
  const counts = countRoles(names);
  const orders = names.map(({ terms }) => terms.filter(({ role }) => counts.get(role) === names.length));
  const roles = orders[0].map(({ role }) => role);
  return new Set(roles.filter((role, i) => orders.every((order) => order[i].role === role)));
}

/** Without the odd few, such as `baseline`, that lack most of what the others share. */
function withoutOddOnes(names: Name[]): Name[] {
  const counts = countRoles(names);
  const common = ({ terms }: Name) =>
    terms.reduce((sum, { role, text }) => sum + ((counts.get(role) ?? 0) > names.length / 2 ? text.length : 0), 0);
  const sizes = names.map(common);
  const usual = sizes.toSorted((a, b) => a - b)[Math.floor(names.length / 2)];
  const alike = names.filter((_, i) => sizes[i] >= usual / 2);
  return alike.length > 1 && names.length - alike.length <= Math.max(2, names.length / 10) ? alike : names;
}

/** Names by the first term that they do not share, which then stands for the family. */
function familiesOf(names: Name[], shared: Set<string>): Map<string | undefined, Name[]> {
  return groupBy(names, ({ terms }) => terms.find(({ role }) => !shared.has(role))?.role);
}

/** What the runs of each experiment share, apart from the term that tells it from the other experiments. */
function familyCuts(names: Name[], shared: Set<string>, varies: (term: Term) => boolean, depth: number): Cut[] {
  if (depth === MAX_DEPTH) return [];
  return [...familiesOf(names, shared)].flatMap(([head, family]) => {
    if (family.length < LEAST_FAMILY) return [];
    const own = sharedRoles(family);
    const omits = (term: Term) => own.has(term.role) && !shared.has(term.role) && term.role !== head && !varies(term);
    return [{ names: family, omits, limit: FAMILY_FITS }, ...familyCuts(family, own, varies, depth + 1)];
  });
}

/** In the order in which they are tried. */
function cutsOf(all: Name[]): Cut[] {
  const names = withoutOddOnes(all);
  const shared = sharedRoles(names);
  const alike = new Set(names);
  const odd = all.filter((name) => !alike.has(name)).map((name): [undefined, Name[]] => [undefined, [name]]);
  const families = [...familiesOf(names, shared), ...odd];
  // Names that each start in a way of their own are one sweep, and are cut alike.
  const lone = families.flatMap(([head, family]) => (head && family.length < LEAST_FAMILY ? family : []));
  const experiments = families.filter(([head, family]) => !head || family.length >= LEAST_FAMILY);
  const ofKind = (kind: Word['kind']): Cut[] => [
    { names: lone, omits: (term) => term.kind === kind },
    ...experiments.map(([head, names]) => ({ names, omits: (term: Term) => term.kind === kind && term.role !== head })),
  ];
  const settings = groupBy(
    all.flatMap(({ terms }) => terms.filter(({ setting }) => setting !== undefined)),
    ({ setting }) => setting,
  );
  const varying = new Set(
    [...settings].filter(([, terms]) => terms.some(({ text }) => text !== terms[0].text)).map(([setting]) => setting),
  );
  return [
    { names, omits: ({ role }) => shared.has(role) },
    ...ofKind('stamp'),
    ...ofKind('id'),
    ...familyCuts(names, shared, ({ setting }) => varying.has(setting), 0),
  ];
}

/** Whether a term is the first half of the next one's setting, as in `batch_size=64`. */
function startsSetting(name: string, term: Term, next: Term): boolean {
  return next.text.includes('=') && isAlphabetic(term) && /^[_.]$/.test(name.slice(term.end, next.start));
}

function labelOf({ text, terms, fixed }: Name, omitted: ReadonlySet<Term>): string {
  const kept = terms.filter((term, i) => {
    if (term.start < fixed) return false;
    const next = terms.at(i + 1);
    return !omitted.has(term) || (next && !omitted.has(next) && startsSetting(text, term, next));
  });
  if (kept.length === 0 && fixed === 0) return text;
  // A number alone does not say what it counts.
  if (fixed === 0 && kept[0] !== terms[0] && kept.every(({ kind }) => kind === 'number')) kept.unshift(terms[0]);
  // Right after a decimal, an ellipsis would read as more digits, so the separator stays.
  const ellipsisAt = (from: number) => (/\.\d+$/.test(text.slice(0, from)) ? `${text[from]}…` : '…');
  const between = (from: number, to: number, least: number) =>
    to - from < least ? text.slice(from, to) : ellipsisAt(from);
  let label = text.slice(0, fixed);
  let end = fixed;
  for (const term of kept) {
    label += between(end, term.start, end === 0 ? LEAST_AT_END : LEAST_IN_MIDDLE) + term.text;
    end = term.end;
  }
  return label + between(end, text.length, LEAST_AT_END);
}

/** A name stays as it is if the cut would make it look like another. `taken` has every label given so far. */
function apply({ names, omits, limit = FITS }: Cut, taken: Set<string>): void {
  if (names.every(({ label }) => label.length <= limit)) return;
  const proposals = names.map((name) => {
    const omitted = new Set([...name.omitted, ...name.terms.filter(omits)]);
    const label = labelOf(name, omitted);
    return { name, omitted, label: label.length < name.label.length ? label : name.label };
  });
  for (const [label, [{ name, omitted }, ...rivals]] of groupBy(proposals, ({ label }) => label)) {
    if (rivals.length > 0 || (taken.has(label) && label !== name.label)) continue;
    taken.add(label);
    Object.assign(name, { label, omitted });
  }
}

/** A label for each name. Different names get different labels, with "…" wherever something is left out. */
export function shortLabels(texts: readonly string[]): string[] {
  const taken = new Set(texts);
  if (taken.size < 2 || texts.every(({ length }) => length <= FITS)) return [...texts];
  const folderOf = (text: string) => text.slice(0, Math.max(0, text.indexOf('/')));
  const inOneFolder = new Set(texts.map(folderOf)).size === 1;
  const names = [...taken].map((text): Name => {
    const { length } = folderOf(text);
    const fixed = inOneFolder || length > MAX_FOLDER ? 0 : length;
    return { text, terms: termsOf(text), fixed, omitted: new Set(), label: text };
  });
  for (const cut of cutsOf(names)) apply(cut, taken);
  const labels = new Map(names.map(({ text, label }) => [text, label]));
  return texts.map((text) => labels.get(text) ?? text);
}
