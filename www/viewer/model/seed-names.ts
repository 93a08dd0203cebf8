/** The parts of runs' names that give a seed, or only say which run it is. */
import { groupBy } from '../../base/collections.js';
import { type Word, wordsOf } from './name-words.js';

export interface Span {
  start: number;
  end: number;
}

/** A number in a name that may count repetitions of one training. */
export interface Marker extends Span {
  /** The word that says so, in lower case: `seed`, `fold`, `s`, or `/` and `#` for a number alone. */
  word: string;
  value: number;
}

export interface Named {
  id: string;
  /** The values of its hyperparameters that are seeds. */
  seeds: readonly string[];
}

export interface Reading {
  marker?: Marker;
  /** Timestamps, serial numbers and the like. */
  incidental: Span[];
}

const MARKER =
  /(?<=^|[/_\-., ])(seed|rep|repeat|fold|run|s)[=_\- ]?(\d+)(?=$|[/_\-, ]|\.\D)|(?<=(\/))(\d+)$|(?<= )(#)(\d+)$/gi;
/** After these, "repeat" or "seed" is part of a setting's name. */
const QUALIFIER = /(^|[/_\-., ])(action|frame|n|num)[_-]$/i;

/** A number that follows one of these is its value. */
const SETTING = new RegExp(
  '(^|[^a-z])(lr|rate|batch|bs|size|layers?|depth|width|heads?|dims?|hidden|units|blocks?|channels|epochs?|steps?|' +
    'dropout|wd|decay|momentum|alpha|beta|gamma|lambda|tau|eps|epsilon|temp|temperature|rank|stride|kernel|scale|' +
    'level|stage|shots?|workers|gpus|nodes|clients|experts|bits|k|n)[^a-z\\d]$',
  'i',
);
/** A number that follows one of these only counts runs or machines. */
const SERIAL = /(?<=^|[/_\-., ])(version|trial|job|id|node|host|cuda)[=_\-: ]?\d+(?=$|[/_\-, ]|\.\D)/gi;

/** The text without these parts, each with the separator before it. */
export function without(text: string, spans: readonly Span[]): string {
  let rest = '';
  let from = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    rest += text.slice(from, Math.max(from, start)).replace(/[/_\-., ]+$/, '');
    from = Math.max(from, end);
  }
  return (rest + text.slice(from)).replace(/^[/_\-, ]+/, '');
}

const spanOf = ({ 0: text, index }: RegExpExecArray): Span => ({ start: index, end: index + text.length });
const overlap = (a: Span, b: Span) => a.start < b.end && b.start < a.end;
const followsSetting = (name: string, { start }: Span) => SETTING.test(name.slice(0, start));
const isIncidental = ({ kind }: Word) => kind === 'stamp' || kind === 'id';

function markersOf(name: string, words: Word[]): Marker[] {
  const markers = Array.from(name.matchAll(MARKER), (match) => {
    const [word, digits] = match.slice(1).filter((group) => group !== undefined);
    return { ...spanOf(match), word: word.toLowerCase(), value: Number(digits) };
  });
  return markers.filter((marker) => {
    if (QUALIFIER.test(name.slice(0, marker.start))) return false;
    if (words.some((word) => isIncidental(word) && overlap(word, marker))) return false;
    // Hydra numbers the jobs of a sweep, in a folder named for its time.
    const isJob = words.at(-2)?.kind === 'stamp';
    return marker.word !== '/' || !(followsSetting(name, marker) || isJob);
  });
}

/** `s16` may be a patch size, and `/32` a batch size. */
const isDoubtful = ({ word }: Marker) => word === 's' || word === '/';

/** Whether the numbers go up by one, as people choose seeds. One in five may be missing. */
function counts(numbers: number[]): boolean {
  const values = [...new Set(numbers)].sort((a, b) => a - b);
  const last = values[values.length - 1];
  const doubles = last >= 4 && values.every((value) => (value & (value - 1)) === 0);
  const isDense = values.length >= 0.8 * (last - values[0] + 1);
  return values.length > 1 && [0, 1, 42].includes(values[0]) && isDense && !doubles;
}

/** The doubtful markers that the names around them show to be seeds. */
function confirmed(doubtful: { id: string; marker: Marker }[]): Set<Marker> {
  const found = [...groupBy(doubtful, ({ marker }) => marker.word).values()].flatMap((alike) => {
    const series = [...groupBy(alike, ({ id, marker }) => without(id, [marker])).values()].map((members) =>
      members.map(({ marker }) => marker),
    );
    const counting = series.map((markers) => markers.map(({ value }) => value)).filter(counts);
    // 1 and 2 alone could be anything, unless another training has them too.
    const sure = counting.filter((values) => values.length > 2 || values.includes(0) || counting.length > 1);
    const seeds = new Set(sure.flat());
    return series.filter((markers) => markers.every(({ value }) => seeds.has(value)));
  });
  return new Set(found.flat());
}

interface Parsed extends Named {
  words: Word[];
  reading: Reading;
}

/** Among names of one shape, the places that give the seed that the hyperparameters have, or number the runs. */
function addSeedPlaces(alike: Parsed[]): void {
  for (const place of alike[0].words.keys()) {
    const column = alike.map(({ id, seeds, words, reading }) => ({ id, seeds, word: words[place], reading }));
    const isFree = ({ id, word, reading: { marker } }: (typeof column)[number]) =>
      /^(s|sd)?\d+$/i.test(word.text) &&
      !followsSetting(id, word) &&
      !(marker && overlap(marker, word)) &&
      !/(=|seed.|fold.)$/i.test(id.slice(0, word.start));
    if (!column.every(isFree)) continue;
    const valueOf = ({ text }: Word) => Number(text.replace(/^\D+/, ''));
    const isSeed = column.every(({ seeds, word }) => seeds.includes(String(valueOf(word))));
    const isFolder = column.every(({ id, word }) =>
      /^\/?\d+\/?$/.test(id.slice(Math.max(0, word.start - 1), word.end + 1)),
    );
    const isJobId =
      column.every(({ word }) => /^\d{6,}$/.test(word.text)) && !column.every(({ word }) => word.text.endsWith('000'));
    if (isSeed || isJobId || (isFolder && counts(column.map(({ word }) => valueOf(word))))) {
      for (const { word, reading } of column) reading.incidental.push(word);
    }
  }
}

function incidentalOf(name: string, words: Word[], hasSeed: boolean): Span[] {
  const isTrialNumber = (word: Word, i: number) => i > 0 && words[i - 1].kind === 'id' && /^\d+$/.test(word.text);
  // A hash may stand for a configuration, and `trial_3` for one of many, unless the hyperparameters show otherwise.
  if (!hasSeed) {
    const isRayTrial = (i: number) =>
      words[i].kind === 'id' && i + 1 < words.length && isTrialNumber(words[i + 1], i + 1);
    return words.filter((word, i) => word.kind === 'stamp' || isRayTrial(i) || isTrialNumber(word, i));
  }
  return [
    ...words.filter((word, i) => isIncidental(word) || isTrialNumber(word, i)),
    ...Array.from(name.matchAll(SERIAL), spanOf),
  ];
}

/** One reading for each name. Of several markers the last counts, so `fold0/seed1` is a seed of `fold0`. */
export function readNames(names: readonly Named[]): Reading[] {
  const found = names.map((name) => {
    const words = wordsOf(name.id);
    return { ...name, words, markers: markersOf(name.id, words) };
  });
  const sure = confirmed(
    found.flatMap(({ id, markers }) => markers.filter(isDoubtful).map((marker) => ({ id, marker }))),
  );
  const parsed = found.map(({ id, seeds, words, markers }): Parsed => {
    const marker = markers.findLast((marker) => !isDoubtful(marker) || sure.has(marker));
    return { id, seeds, words, reading: { marker, incidental: incidentalOf(id, words, seeds.length > 0) } };
  });
  const shapeOf = ({ words }: Parsed) =>
    words.map((word) => (isIncidental(word) ? '' : word.text.replace(/\d+/g, '0'))).join();
  const seeded = parsed.filter(({ seeds }) => seeds.length > 0);
  for (const alike of groupBy(seeded, shapeOf).values()) addSeedPlaces(alike);
  return parsed.map(({ reading }) => reading);
}

/** Whether the names give different values for something, as `batch/32` and `batch/64` do, or `vit_s16` and `vit_s32`. */
export function differInValues(names: readonly string[]): boolean {
  const numbered = names.flatMap((name) =>
    Array.from(name.matchAll(/\d+(\.\d+)?(?=[kmb]?([^a-z\d]|$))/gi), (match) => {
      const span = spanOf(match);
      const place = name.slice(0, span.start);
      return { place, value: Number(match[0]), isSetting: followsSetting(name, span) || /(\bv|_v|=)$/i.test(place) };
    }),
  );
  return [...groupBy(numbered, ({ place }) => place).values()].some((alike) => {
    const values = alike.map(({ value }) => value);
    return new Set(values).size > 1 && (alike[0].isSetting || !counts(values));
  });
}

/** A setting's text without the run's own seed, as in `pretrained/seed3/last.pt`. */
export function withoutOwnSeed(text: string, seeds: readonly string[]): string {
  return text.replace(/(seed[=_\- ]?)(\d+)/gi, (whole, word: string, digits: string) =>
    seeds.includes(String(Number(digits))) ? word : whole,
  );
}

/** What a hyperparameter that names the run says besides. */
export function withoutIdentity(text: string, seeds: readonly string[]): string {
  const words = wordsOf(text);
  const markers = markersOf(text, words).filter((marker) => !isDoubtful(marker));
  const isSeed = (word: Word) => seeds.includes(word.text.replace(/^s(?=\d)/i, '')) && !followsSetting(text, word);
  const seed = markers.length > 0 ? markers : words.filter(isSeed).slice(-1);
  return without(text, [...seed, ...incidentalOf(text, words, true)]);
}
