// npm run fuzz [-- TARGET...]: runs each target for five minutes, or for TENSORPANE_FUZZ_SECONDS.
// The targets are those of the cargo-fuzz crate in fuzz/, and each tests/api/TARGET.property.test.mjs.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ensureRust } from './setup.mjs';
import { cache, root, run, which } from './shell.mjs';

const seconds = process.env.TENSORPANE_FUZZ_SECONDS ?? '300';
const fixtures = join(root, 'tests/fixtures');
const PROPERTIES = '.property.test.mjs';
/**
 * Longer inputs are slower, and reach little more.
 * @type {Record<string, number>}
 */
const MAX_BYTES = { events: 2048, tables: 512, console: 512, tracker_rows: 512, expression: 256 };

/** @param {RegExp} pattern */
function fixturesLike(pattern) {
  const paths = readdirSync(fixtures, { recursive: true, encoding: 'utf8' }).map((path) => join(fixtures, path));
  return paths.filter((path) => pattern.test(path) && statSync(path).isFile()).map((path) => readFileSync(path));
}

/** @param {string} name A case of the corpus. Returns the data inside its report. */
function reportOf(name) {
  const file = join(root, 'fuzz/corpus/report.html');
  run(process.execPath, ['dist/cli.js', 'report', join(fixtures, 'corpus/logs', name), '-o', file]);
  const elements = readFileSync(file, 'utf8').matchAll(/data-path="report\.tensorpane">([^<]*)/g);
  return gunzipSync(Buffer.concat(Array.from(elements, ([, base64]) => Buffer.from(base64, 'base64'))));
}

/** @type {Record<string, () => Uint8Array[]>} */
const seeds = {
  events: () => fixturesLike(/tfevents/),
  formats: () => fixturesLike(/fixtures[\\/]formats[\\/]/),
  tables: () => fixturesLike(/(logs|tables)[\\/].*\.(csv|jsonl?)$/),
  archives: () => fixturesLike(/\.(zip|npz)$/),
  gzip: () => fixturesLike(/\.gz$/),
  npy: () => fixturesLike(/\.np[yz]$/),
  model_json: () =>
    fixturesLike(/pipelines[\\/]\w+\.json$/).map((facts) =>
      Buffer.from(JSON.stringify(JSON.parse(`${facts}`).message)),
    ),
  expression: () =>
    ['-exp("a") ^ 2 / diff(wall_time)', 'rolling_mean(run("b", "a"), 3) - min(cumsum("c"), hparam("d"), step)'].map(
      (text) => Buffer.from(text),
    ),
  graphs: () => fixturesLike(/\.tensorpane-graph$/),
  embeddings: () => fixturesLike(/projector[\\/].*\.(pbtxt|tsv|bytes|npy)$/),
  wandb: () => fixturesLike(/\.wandb$/),
  console: () => fixturesLike(/trackers[\\/]console[\\/]/),
  tracker_rows: () => fixturesLike(/(metrics[\\/]train[\\/]loss(\.tsv)?|inbox.*\.jsonl)$/),
  models: () => fixturesLike(/\.pb(txt)?$/),
  reports: () => ['tf2-summary', 'tf1-summary', 'pytorch', 'edge-resumed', 'keras-csv'].map(reportOf),
};

function ensureCargoFuzz() {
  ensureRust();
  const home = join(cache, 'cargo-fuzz');
  process.env.PATH += delimiter + join(home, 'bin');
  if (!which('cargo-fuzz')) run('cargo', ['install', 'cargo-fuzz', '--locked', '--debug', '--root', home]);
}

/** @param {string} target */
function fuzzRust(target) {
  ensureCargoFuzz();
  const corpus = join(root, 'fuzz/corpus', target);
  const maxBytes = MAX_BYTES[target] ?? 8192;
  mkdirSync(corpus, { recursive: true });
  seeds[target]().forEach((bytes, i) => {
    // A long event file is cut up, so that the kinds of value near its end are seen too.
    const end = target === 'events' ? bytes.length : 1;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, next = 0; at < end && at + 8 < bytes.length; at += 16 + view.getUint32(at, true)) {
      if (at < next) continue;
      writeFileSync(join(corpus, `seed-${i}-${at}`), bytes.subarray(at, at + maxBytes));
      next = at + maxBytes / 2;
    }
  });
  const dictionary = join(root, 'fuzz/targets', `${target}.dict`);
  const limits = [
    `-max_total_time=${seconds}`,
    `-max_len=${maxBytes}`,
    '-timeout=10',
    '-verbosity=0',
    '-print_funcs=0',
  ];
  const options = [...limits, '-print_final_stats=1', ...(existsSync(dictionary) ? [`-dict=${dictionary}`] : [])];
  // Sanitizers need a nightly compiler, and these parsers are safe Rust. Overflow checks stay on.
  run('cargo', ['fuzz', 'run', '--sanitizer=none', '--codegen-units=4', target, '--', ...options]);
}

/** @param {string} target */
function fuzzProperties(target) {
  const env = { ...process.env, TENSORPANE_FUZZ_SECONDS: seconds };
  run(process.execPath, ['--test', '--test-reporter=spec', join('tests/api', target + PROPERTIES)], { env });
}

const properties = readdirSync(join(root, 'tests/api')).filter((name) => name.endsWith(PROPERTIES));
const all = [...Object.keys(seeds), ...properties.map((name) => basename(name, PROPERTIES))];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  console.error(`No target "${unknown}". The targets are: ${all.join(', ')}`);
  process.exit(2);
}

await import('./build.mjs');
const failed = chosen.filter((target) => {
  console.error(`\n== ${target}, for ${seconds} seconds`);
  try {
    (Object.hasOwn(seeds, target) ? fuzzRust : fuzzProperties)(target);
    return false;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return true;
  }
});
console.error(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nNothing was found.');
process.exit(failed.length > 0 ? 1 : 0);
