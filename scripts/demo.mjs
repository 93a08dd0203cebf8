// npm run demo [-- NEW_FOLDER]: builds the public demo, by default into site/.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { CREDIT, SAMPLES, UNLISTED } from '../demo/samples.mjs';
import { root, run } from './shell.mjs';

await import('./build.mjs');
const { bundleScript } = await import('./bundle.mjs');

const SERVICE_WORKER = 'service-worker.js';

/**
 * @param {import('../demo/samples.mjs').Made['from']} from
 * @param {string} folder
 */
function gather(from, folder) {
  if (typeof from === 'function') return from(folder);
  for (const path of [from].flat()) {
    const to = join(folder, path === from ? '' : basename(path));
    cpSync(join(root, path), to, { recursive: true, preserveTimestamps: true });
  }
}

const folder = process.argv[2] ? resolve(process.env.INIT_CWD ?? '', process.argv[2]) : join(root, 'site');
if (!process.argv[2]) rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);

const staging = mkdtempSync(join(tmpdir(), 'tensorpane-demo-'));
try {
  for (const { name, from } of [...SAMPLES, ...UNLISTED]) {
    gather(from, join(staging, name));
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
const samples = SAMPLES.map((sample) => ({ ...sample, from: undefined, src: `${sample.name}/manifest.json` }));
const template = readFileSync(join(root, 'dist/tensorpane.html'), 'utf8');
const config = { samples, credit: CREDIT, serviceWorker: SERVICE_WORKER, sqlite: SQLITE_FILE };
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
