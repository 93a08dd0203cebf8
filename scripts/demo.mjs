// npm run demo [-- NEW_FOLDER]: builds the public demo, by default into site/.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { root, run } from './shell.mjs';

await import('./build.mjs');
const { bundleScript } = await import('./bundle.mjs');

/** `from` is under tests/fixtures: one folder, or files to put in one. */
const SAMPLES = [
  {
    name: 'federated',
    title: 'Federated sweep',
    about: 'TensorFlow Federated on digits, with and without server momentum: three seeds each.',
    from: 'corpus/logs/tff-fedavg',
  },
  {
    name: 'pytorch',
    title: 'Histograms, images and hyperparameters',
    about: 'PyTorch runs, with text and a precision-recall curve too.',
    from: 'corpus/logs/pytorch',
  },
  {
    name: 'compare',
    title: 'Compare model outputs',
    about: 'A quantized digit classifier against its float original.',
    from: ['float.npz', 'quantized.npz', 'labels.npy'].map((name) => `vectors/samples/digits-${name}`),
  },
  {
    name: 'splits',
    title: 'Splits of a boosted tree',
    about: 'One batch of gradients, and the best split for each node.',
    from: ['vectors/samples/boosting-batch.npz'],
  },
  {
    name: 'pipeline',
    title: 'Pipeline bottlenecks',
    about: 'tf.data snapshots: which stage is slow, and what to change.',
    from: ['slow_parallel_map', 'well_tuned', 'zip_one_slow_branch'].map((name) => `pipelines/${name}.pb`),
  },
];
const SERVICE_WORKER = 'service-worker.js';

const folder = process.argv[2] ? resolve(process.env.INIT_CWD ?? '', process.argv[2]) : join(root, 'site');
if (!process.argv[2]) rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);

const staging = mkdtempSync(join(tmpdir(), 'tensorpane-demo-'));
try {
  for (const { name, from } of SAMPLES) {
    for (const path of [from].flat()) {
      const to = join(staging, name, path === from ? '' : basename(path));
      cpSync(join(root, 'tests/fixtures', path), to, { recursive: true, preserveTimestamps: true });
    }
    run(process.execPath, ['dist/cli.js', 'site', join(staging, name), '-o', join(folder, name)]);
    rmSync(join(folder, name, 'index.html'));
  }
} finally {
  rmSync(staging, { recursive: true });
}

const documentCode = await bundleScript('www/export/document.ts', { format: 'esm' });
/** @type {typeof import('../www/export/document.js')} */
const { configurePage, SQLITE_FILE, sqliteIn } = await import(
  `data:text/javascript,${encodeURIComponent(documentCode)}`
);
const samples = SAMPLES.map(({ name, title, about }) => ({ title, about, src: `${name}/manifest.json` }));
const template = readFileSync(join(root, 'dist/tensorpane.html'), 'utf8');
const config = { samples, serviceWorker: SERVICE_WORKER, sqlite: SQLITE_FILE };
writeFileSync(join(folder, 'index.html'), configurePage(template, config).join(''));
writeFileSync(join(folder, SQLITE_FILE), sqliteIn(template));

const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => statSync(join(folder, name)).isFile())
  .sort();
const hash = names.reduce((hash, name) => hash.update(readFileSync(join(folder, name))), createHash('sha256'));
const files = names.map((name) => (name === 'index.html' ? './' : name.replaceAll(sep, '/')));
const define = { SITE: JSON.stringify({ version: hash.digest('hex').slice(0, 16), files }) };
writeFileSync(join(folder, SERVICE_WORKER), await bundleScript('www/page/service-worker.ts', { define }));
console.error(`The demo is in ${folder}; any static host can serve it.`);
