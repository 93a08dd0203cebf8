// Bundles the TypeScript into dist/.
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import {
  bundle,
  bundledPackages,
  bundleScript,
  givenWasm,
  nodeUnpack,
  sqliteOfPage,
  wholeWasm,
  withoutElements,
  withoutUnpack,
} from './bundle.mjs';
import { generated, WHOLE, writeString } from './generated.mjs';
import { pkg } from './setup.mjs';
import { root } from './shell.mjs';

/** @typedef {import('esbuild').Plugin} Plugin */

const dist = join(root, 'dist');
const pythonPackage = join(generated, 'python');
const wholeFile = join(generated, WHOLE, 'glue_bg.wasm');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/**
 * @param {string} entry
 * @param {Plugin[]} plugins
 * @param {import('esbuild').Format} [format]
 */
function workerScript(entry, plugins, format = 'iife') {
  return bundleScript(entry, { plugins: [...plugins, givenWasm, withoutElements], format });
}

/** @param {Plugin[]} plugins Which wasm modules the bundles that inline these scripts have. */
async function writeBrowserWorkers(plugins) {
  writeString(
    'workers/browser',
    'script',
    await workerScript('www/engine/workers/browser-main.ts', [...plugins, withoutUnpack]),
  );
  const trackers = await workerScript('www/engine/trackers/worker/browser-main.ts', [...plugins, withoutUnpack]);
  writeString('workers/trackers', 'script', trackers);
  writeString('workers/tasks', 'script', await workerScript('www/task-worker.ts', plugins));
}

/**
 * A user's bundler drops any file that package.json does not list, unless one of its exports is used.
 * @param {import('esbuild').Metafile} metafile
 */
function checkSideEffects({ outputs }) {
  /** @type {string[]} */
  const globs = manifest.sideEffects.filter((/** @type {string} */ glob) => glob.startsWith('./dist/'));
  const listed = globs.map((glob) => new RegExp(`^${basename(glob).replaceAll('.', '\\.').replace('*', '.*')}$`));
  for (const [file, { inputs }] of Object.entries(outputs)) {
    const element = Object.keys(inputs).find((input) => /^@define\(/m.test(readFileSync(join(root, input), 'utf8')));
    if (element && !listed.some((pattern) => pattern.test(basename(file)))) {
      throw new Error(`${element} defines an element in ${file}, which "sideEffects" in package.json does not list`);
    }
  }
}

/**
 * Bundles entries that share their chunks. Each of the library's parts is an entry too, only so that it gets chunks of
 * its own, which a user's bundler can leave out.
 * @param {string[]} names
 * @param {Plugin[]} plugins
 */
async function writeEntries(names, plugins) {
  const entries = names.map((name) => ({ in: pkg.entries[name], out: name }));
  const parts = pkg.parts.map((path, index) => ({ in: path, out: `part-${index}` }));
  const entryPoints = [...entries, ...parts];
  const { metafile } = await bundle({ entryPoints, format: 'esm', splitting: true, outdir: dist, plugins });
  for (const { out } of parts) rmSync(join(dist, `${out}.js`));
  checkSideEffects(metafile);
}

/** @param {string} sqlite */
async function writePage(sqlite) {
  await writeBrowserWorkers([wholeWasm]);
  const script = await bundleScript('www/page/main.ts', { plugins: [wholeWasm, sqliteOfPage] });
  // Inside a script element, these two would end it or change how it is parsed.
  const code = script.replace(/<(\/script|!--)/gi, '\\x3c$1');
  const html = readFileSync(join(root, 'www/index.html'), 'utf8').replace('id="tensorpane-sqlite">', `$&${sqlite}`);
  writeFileSync(
    join(dist, 'tensorpane.html'),
    html.replace('<script type="module" src="page/main.ts">', () => `<script type="module">${code}`),
  );
}

/**
 * What the Python wheel holds, laid out as a package. It follows the page, whose workers the notebook's viewer inlines.
 * @param {Plugin[]} forNode
 */
async function writePythonPackage(forNode) {
  rmSync(pythonPackage, { recursive: true, force: true });
  const outdir = join(pythonPackage, 'dist');
  const entryPoints = { cli: pkg.entries.cli, python: 'www/python/main.ts' };
  await bundle({ entryPoints, format: 'esm', splitting: true, outdir, plugins: forNode });

  const viewer = await bundleScript('www/python/notebook/viewer.ts', { format: 'esm', plugins: [wholeWasm] });
  writeFileSync(join(outdir, 'notebook.js.gz'), gzipSync(viewer, { level: 9 }));
  writeString('notebook', 'digest', createHash('sha256').update(viewer).digest('hex').slice(0, 16));
  writeFileSync(join(outdir, 'widget.js'), await bundleScript('www/python/notebook/widget.ts', { format: 'esm' }));

  const { name, version, license, type } = manifest;
  writeFileSync(join(pythonPackage, 'package.json'), JSON.stringify({ name, version, license, type }));
}

function writeLicences() {
  const notices = [...bundledPackages].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
  });
  const crates = readFileSync(join(generated, 'crates.txt'), 'utf8');
  writeFileSync(
    join(dist, 'THIRD-PARTY.txt'),
    [...notices, `Rust crates in the wasm files\n\n${crates}`].join('\n\n----\n\n'),
  );
}

export async function buildJs() {
  rmSync(dist, { recursive: true, force: true });
  const id = createHash('sha256').update(readFileSync(wholeFile)).update(manifest.version);
  writeString('id', 'build', id.digest('hex').slice(0, 16));
  const sqlite = readFileSync(join(root, 'node_modules/wa-sqlite/dist/wa-sqlite.wasm'));
  const packedSqlite = deflateSync(sqlite, { level: 9 }).toString('base64');
  writeString('sqlite/packed', 'packed', packedSqlite);

  // The default entries have a wasm module for each part of the library.
  await writeBrowserWorkers([]);
  await writeEntries(['index', 'viewer'], []);

  // The slim entries have one wasm file and one worker script, for the user to host.
  await writeEntries(['slim', 'slim-viewer'], [wholeWasm, givenWasm]);
  writeFileSync(join(dist, 'worker.js'), await workerScript('www/slim-worker.ts', [wholeWasm, withoutUnpack]));
  copyFileSync(wholeFile, join(dist, 'tensorpane.wasm'));

  // Nothing is downloaded in Node, and the page is one file, so both have the whole module inlined.
  for (const [name, folder] of Object.entries({ node: 'workers', 'node-trackers': 'trackers/worker' })) {
    const script = await workerScript(`www/engine/${folder}/node-main.ts`, [wholeWasm, withoutUnpack], 'cjs');
    writeString(`workers/${name}`, 'script', script);
  }
  writeString('workers/node-tasks', 'script', await workerScript('www/task-worker-node.ts', [wholeWasm], 'cjs'));
  const forNode = [wholeWasm, nodeUnpack, withoutElements];
  await writeEntries(['node', 'cli'], forNode);
  chmodSync(join(dist, 'cli.js'), 0o755);
  await writePage(packedSqlite);
  await writePythonPackage(forNode);

  writeLicences();
  for (const name of ['tensorpane.html', 'THIRD-PARTY.txt'])
    copyFileSync(join(dist, name), join(pythonPackage, 'dist', name));
}
