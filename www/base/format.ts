/** Numbers as people read them. */

/** By significant digits, without padding: 4e-7, 1, 5.5444, 120000. Whole numbers below 1e9 are exact. */
export function formatNumber(value: number, digits = 5): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e9) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e9 ? rounded.toExponential().replace('e+', 'e') : String(rounded);
}

function withUnit(value: number, units: readonly (readonly [string, number])[]): string {
  const [name, size] = units.findLast(([, size]) => Math.abs(value) >= size) ?? units[0];
  return `${formatNumber(value / size, 3)} ${name}`;
}

export function formatBytes(bytes: number): string {
  return withUnit(
    bytes,
    ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((name, power) => [name, 1024 ** power]),
  );
}

const TIME_UNITS = [
  ['ns', 1e-9],
  ['µs', 1e-6],
  ['ms', 1e-3],
  ['s', 1],
  ['min', 60],
  ['h', 3600],
  ['d', 86400],
] as const;

export function formatDuration(seconds: number): string {
  return seconds === 0 ? '0 s' : withUnit(seconds, TIME_UNITS);
}

/** "1 run", "1,000 runs". */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString('en-US')} ${n === 1 ? noun : plural}`;
}

/** At most this many characters. The middle goes, since names differ most at their ends. */
export function shortened(text: string, most: number): string {
  const letters = [...text];
  const head = Math.floor(most / 3);
  return letters.length > most ? letters.toSpliced(head, letters.length - most + 1, '…').join('') : text;
}
