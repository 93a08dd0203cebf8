// Records as the hparams and text plugins write them, and the facts of runs as the viewer gets them.
import { event, EVENTS, field, header, value, write } from './logs-support.mjs';

function protoValue(item) {
  if (typeof item === 'string') return field(2, field(3, item));
  if (typeof item === 'boolean') return field(2, [0x20, Number(item)]);
  return field(2, [0x11], new Uint8Array(Float64Array.of(item).buffer));
}

export function session(hparams) {
  const entries = Object.entries(hparams).map(([name, item]) => field(1, field(1, name), protoValue(item)));
  const metadata = field(9, field(1, field(1, 'hparams'), field(2, field(3, ...entries))));
  return event(0, 1, field(1, field(1, '_hparams_/session_start_info'), metadata));
}

export function text(tag, strings, sizes = [1]) {
  const shape = field(2, ...sizes.map((size) => field(2, [0x08, size])));
  const tensor = field(8, [0x08, 7], shape, ...strings.map((string) => field(8, string)));
  return event(0, 1, field(1, field(1, tag), tensor, field(9, field(1, field(1, 'text')))));
}

/** CleanRL's table, of values as Python prints them. */
export function table(cells) {
  const rows = Object.entries(cells).map(([name, cell]) => `|${name}|${cell}|`);
  return text('hyperparameters/text_summary', [['|param|value|', '|-|-|', ...rows].join('\n')]);
}

/** What `add_hparams` writes into its folder. */
export const result = (hparams) => [session(hparams), event(0, 1, value.simple('hparam/accuracy', 0.5))];

export const writeRun = (folder, run, ...records) => write(folder, `${run}/${EVENTS}`, header(), ...records.flat());

export function writeTexts(folder, files) {
  for (const [path, contents] of Object.entries(files)) write(folder, path, Buffer.from(contents));
  return folder;
}

/** One field of every run's facts, by run. Runs that lack it are left out. */
export async function factByRun(logs, name) {
  const connection = Object.getOwnPropertySymbols(logs).find((symbol) => symbol.description.includes('connection'));
  const runs = await logs.runs();
  const facts = await logs[connection]().backend.query({ type: 'facts', runs }, new AbortController().signal);
  const pairs = runs.map((run, i) => [run, facts[i][name]]);
  return Object.fromEntries(pairs.filter(([, fact]) => fact !== undefined));
}
