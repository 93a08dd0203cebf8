// Logs in which everything that is not to be shared is marked with one word, and a search of a report for it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { embeddedIn } from './api/cli-support.mjs';
import { event, field, header, value } from './event-writer.mjs';

export const CANARY = 'zqcanary';

const NPY = readFileSync(new URL('fixtures/formats/npy/c-order.npy', import.meta.url));
const STRING = [0x08, 7];

const ofPlugin = (tag, plugin, bytes) =>
  field(1, field(1, tag), field(8, STRING, field(2), field(8, bytes)), field(9, field(1, field(1, plugin))));
const text = (tag, words) => ofPlugin(tag, 'text', words);
const hparams = (note) => text('hyperparameters', `|param|value|\n|-|-|\n|note|${note}|`);

function layout(title, ...patterns) {
  const chart = field(2, field(1, title), field(2, ...patterns.map((pattern) => field(1, pattern))));
  return ofPlugin('custom_scalars__config__', 'custom_scalars', field(2, field(1, 'charts'), chart));
}

/** Ten steps of `loss`, from `top` down by one, and of the other tags; and then the other values, once. */
function training(top, tags, others = [], start = 1.7e9) {
  const scalars = (step) => ['loss', ...tags].map((tag) => value.double(tag, top - step));
  const steps = Array.from({ length: 10 }, (_, step) => event(step, start + step, ...scalars(step)));
  return Buffer.concat([header(), ...others.map((other) => event(0, start, other)), ...steps]);
}

function damaged(bytes) {
  bytes[bytes.length - 100] ^= 0xff;
  return bytes;
}

/**
 * The runs `good/a/1`, `good/a/2` and `good/b/1`, and the second repeat of `twice`, have no canary. Nor has
 * `labels.npy`, which lies in no run's folder.
 */
export function canaryLogs(parent) {
  const events = 'events.out.tfevents.1';
  const secrets = [text('notes', CANARY), value.image('sample', CANARY), layout(CANARY, 'loss')];
  const files = {
    [`good/a/1/${events}`]: training(
      10,
      ['train/acc'],
      [value.image('sample', 'one'), layout('both', 'loss', 'train')],
    ),
    [`good/a/2/${events}`]: training(20, ['train/acc']),
    [`good/b/1/${events}`]: damaged(training(30, ['train/acc'])),
    'good/a/1/hparams.yaml': 'lr: 1\n',
    'good/a/2/hparams.yaml': 'lr: 1\n',
    'good/b/1/hparams.yaml': 'lr: 2\n',
    'good/a/1/outputs.npy': NPY,
    [`good/a/1/${CANARY}-cut-short.zip`]: `PK\x03\x04${' '.repeat(100)}`,
    [`good/a/${CANARY}/${events}`]: damaged(training(40, [`${CANARY}/tag`, `train/${CANARY}`], secrets)),
    [`good/a/${CANARY}/hparams.yaml`]: `lr: 1\n${CANARY}: ${CANARY}\n`,
    [`good/a/${CANARY}/outputs.npy`]: NPY,
    [`${CANARY}-table/log.csv`]: `step,loss,${CANARY}\n0,1,2\n1,1,2\n`,
    [`${CANARY}-table/arrays/outputs.npy`]: NPY,
    [`twice/${events}.${CANARY}`]: damaged(
      training(50, [`${CANARY}/first`], [hparams(CANARY), ...secrets.slice(0, 2)]),
    ),
    'twice/events.out.tfevents.2': training(60, [], [hparams('second'), value.image('sample', 'two')], 1.8e9),
    'labels.npy': NPY,
    [`${CANARY}.npy`]: NPY,
  };
  const dir = join(parent, `${CANARY}-source`);
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), contents);
  }
  return dir;
}

/** Each place where the file, or the data in it, has the word. */
export function mentions(html, word = CANARY) {
  const data = embeddedIn(html).map(({ path, bytes }) => (path.endsWith('.tensorpane') ? gunzipSync(bytes) : bytes));
  const all = [html, ...data.map((bytes) => bytes.toString('latin1'))].join('\n');
  return [...all.matchAll(new RegExp(word, 'gi'))].map(({ index }) => all.slice(index - 40, index + 40));
}
