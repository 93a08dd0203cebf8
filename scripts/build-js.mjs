// Bundles the TypeScript into dist/.
import { build } from 'esbuild';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { pkg } from './setup.mjs';
import { root, run } from './shell.mjs';

const [generated, dist] = [join(root, 'build'), join(root, 'dist')];

/** Lit's `css` templates keep their indentation through minification. */
const trimStyles = /** @type {import('esbuild').Plugin} */ ({
  name: 'trim-styles',
  setup(builder) {
    builder.onLoad({ filter: /www[\\/](viewer|panels)[\\/].*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/\bcss`[^`]*`/g, (rules) => rules.replace(/\s+/g, ' ')),
      loader: 'ts',
    }));
  },
});

/** Lit and micromark's entity decoder use the DOM as they load. Stand-ins let a server import them, and stay local. */
const guardDom = /** @type {import('esbuild').Plugin} */ ({
  name: 'guard-dom',
  setup(builder) {
    const document = 'document = { createTreeWalker() {}, createElement() {} }';
    const standIns = `const { ${document}, HTMLElement = class {}, CSSStyleSheet = class {} } = globalThis;`;
    builder.onLoad({ filter: /[\\/](lit-html|reactive-element|css-tag|index\.dom)\.js$/ }, ({ path }) => ({
      contents: standIns + readFileSync(path, 'utf8'),
    }));
  },
});

/** The glue's default export is a loader that fetches the wasm. Nothing calls it, but the glue is imported whole. */
const trimGlue = /** @type {import('esbuild').Plugin} */ ({
  name: 'trim-glue',
  setup(builder) {
    builder.onLoad({ filter: /build[\\/]core\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(', __wbg_init as default', ''),
    }));
  },
});

/** A worker has the list of panels for their tasks, and never loads an element. */
const withoutElements = /** @type {import('esbuild').Plugin} */ ({
  name: 'without-elements',
  setup(builder) {
    builder.onLoad({ filter: /panels[\\/][^\\/]+[\\/]element\.ts$/ }, () => ({ contents: '' }));
  },
});

/** @type {import('esbuild').BuildOptions} */
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: 'es2022',
  external: ['node:*'],
  legalComments: 'none',
  plugins: [trimStyles, guardDom, trimGlue],
  logOverride: { 'empty-import-meta': 'silent', 'commonjs-variable-in-esm': 'silent' },
};

/** @type {Set<string>} */
const bundled = new Set();

/** @param {import('esbuild').BuildOptions} options */
async function bundle(options) {
  const result = await build({ ...common, metafile: true, ...options });
  for (const input of Object.keys(result.metafile?.inputs ?? {})) {
    const folder = /^(.*node_modules\/(@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (folder) bundled.add(folder);
  }
  return result.outputFiles?.[0].text ?? '';
}

/**
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} [options]
 */
export const bundleScript = (entry, options) =>
  bundle({ entryPoints: [entry], format: 'iife', write: false, ...options });

/**
 * @param {string} name
 * @param {Record<string, string | number>} values
 */
function writeModule(name, values) {
  const lines = (/** @type {(value: string | number) => string} */ rest) =>
    Object.entries(values)
      .map(([key, value]) => `export const ${key}${rest(value)};\n`)
      .join('');
  writeFileSync(
    join(generated, `${name}.js`),
    lines((value) => ` = ${JSON.stringify(value)}`),
  );
  writeFileSync(
    join(generated, `${name}.d.ts`),
    lines((value) => `: ${typeof value}`),
  );
}

async function writePage() {
  // Inside a script element, these two would end it or change how it is parsed.
  const code = (await bundleScript('www/page/main.ts')).replace(/<(\/script|!--)/gi, '\\x3c$1');
  const html = readFileSync(join(root, 'www/index.html'), 'utf8');
  writeFileSync(
    join(dist, 'tensorpane.html'),
    html.replace('<script type="module" src="page/main.ts">', () => `<script type="module">${code}`),
  );
}

function writeLicences() {
  const notices = [...bundled].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
  });
  const crates = readFileSync(join(generated, 'crates.txt'), 'utf8');
  writeFileSync(
    join(dist, 'THIRD-PARTY.txt'),
    [...notices, `Rust crates in the wasm file\n\n${crates}`].join('\n\n----\n\n'),
  );
}

/** Each entry is measured with everything that it imports, as a user's bundler would ship it. */
async function checkBudgets() {
  for (const [entry, budget] of Object.entries(pkg.gzipBudgets)) {
    const size = gzipSync(await bundleScript(`dist/${entry}.js`, { format: 'esm' }), { level: 9 }).length;
    console.error(`dist/${entry}.js: ${size} bytes gzipped, of ${budget} allowed`);
    if (size > budget) throw new Error(`dist/${entry}.js is over its budget in pkg.json`);
  }
}

export async function buildJs() {
  rmSync(dist, { recursive: true, force: true });
  const wasmFile = join(generated, 'core_bg.wasm');
  const id = createHash('sha256')
    .update(readFileSync(wasmFile))
    .update(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version);
  writeModule('id', { build: id.digest('hex').slice(0, 16) });
  const worker = await bundleScript('www/engine/workers/browser-main.ts');
  writeModule('inline', {
    wasm: readFileSync(`${wasmFile}.lzma`).toString('base64'),
    wasmSize: statSync(wasmFile).size,
    worker,
  });
  const inWorker = { plugins: [withoutElements, trimGlue] };
  writeModule('inline-tasks', { worker: await bundleScript('www/tasks/main.ts', inWorker) });
  writeModule('inline-node', {
    wasm: readFileSync(wasmFile).toString('base64'),
    worker: await bundleScript('www/engine/workers/node-main.ts', { format: 'cjs' }),
  });
  await bundle({ entryPoints: pkg.entries, format: 'esm', splitting: true, outdir: dist });
  chmodSync(join(dist, 'cli.js'), 0o755);
  writeFileSync(join(dist, 'worker.js'), await bundleScript('www/slim-worker.ts', inWorker));
  copyFileSync(wasmFile, join(dist, 'tensorpane.wasm'));
  await writePage();
  writeLicences();
  await checkBudgets();
}

/**
 * Keeps only the declarations that the entries' types refer to. Imports for an effect alone go, since they would bring
 * in the elements' classes, and with them Lit, which users do not install.
 */
export function buildTypes() {
  const all = join(generated, 'types');
  rmSync(all, { recursive: true, force: true });
  run(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json', '--outDir', all]);
  const wanted = new Set(readdirSync(all).filter((name) => name.endsWith('.d.ts')));
  for (const path of wanted) {
    const text = readFileSync(join(all, path), 'utf8').replace(/^import '.*';\n/gm, '');
    for (const [, target] of text.matchAll(/(?:from |import\()['"](\..*?)\.js['"]/g))
      wanted.add(join(dirname(path), `${target}.d.ts`));
    mkdirSync(dirname(join(dist, 'types', path)), { recursive: true });
    writeFileSync(join(dist, 'types', path), text);
  }
}
