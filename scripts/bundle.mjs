// Calls esbuild, with the plugins that shape our bundles.
import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generated, oneWasm, WHOLE } from './generated.mjs';
import { pkg } from './setup.mjs';
import { root } from './shell.mjs';

/** @typedef {import('esbuild').Plugin} Plugin */

/**
 * A plugin that changes the text of the files whose paths match.
 * @param {string} name
 * @param {RegExp} filter
 * @param {(text: string) => string} change
 * @returns {Plugin}
 */
function rewriting(name, filter, change) {
  return {
    name,
    setup(builder) {
      builder.onLoad({ filter }, ({ path }) => ({ contents: change(readFileSync(path, 'utf8')), loader: 'default' }));
    },
  };
}

/** Lit's `css` templates keep their indentation through minification. */
const trimStyles = rewriting('trim-styles', /www[\\/](viewer|panels)[\\/].*\.ts$/, (text) =>
  text.replace(/\bcss`[^`]*`/g, (rules) => rules.replace(/\s+/g, ' ')),
);

/** Lit and micromark's entity decoder use the DOM as they load. Stand-ins let a server import them, and stay local. */
const guardDom = rewriting('guard-dom', /[\\/](lit-html|reactive-element|css-tag|index\.dom)\.js$/, (text) => {
  const document = 'document = { createTreeWalker() {}, createElement() {} }';
  return `const { ${document}, HTMLElement = class {}, CSSStyleSheet = class {} } = globalThis;${text}`;
});

/** As it loads, uPlot makes a number format, which we never use. That throws if the system's language is "C". */
const fixLocale = rewriting('fix-locale', /uPlot\.esm\.js$/, (text) => text.replace('nav.language', "'en-US'"));

/** The glue's default export is a loader that fetches the wasm. Nothing calls it, but the glue is imported whole. */
const trimGlue = rewriting('trim-glue', /build[\\/]\w+[\\/]glue\.js$/, (text) =>
  text.replace(', __wbg_init as default', ''),
);

/** SQLite's glue is given its module. A user's bundler would look for the file that it names. */
const trimSqlite = rewriting('trim-sqlite', /wa-sqlite\.mjs$/, (text) =>
  text.replace('(new URL("wa-sqlite.wasm",import.meta.url)).href', '""').replace('import.meta.url', '""'),
);

/** Points every module's loader at the module that has everything. */
export const wholeWasm = /** @type {Plugin} */ ({
  name: 'whole-wasm',
  setup(builder) {
    const filter = new RegExp(`build/(${pkg.wasm.modules.join('|')})/(glue|packed)\\.js$`);
    builder.onResolve({ filter }, ({ path }) => ({ path: join(generated, WHOLE, path.replace(/.*\//, '')) }));
  },
});

/** For the standalone page, whose script does not hold SQLite. */
export const sqliteOfPage = /** @type {Plugin} */ ({
  name: 'sqlite-of-page',
  setup(builder) {
    builder.onResolve({ filter: /packed-sqlite\.js$/ }, () => ({ path: join(root, 'www/page/packed-sqlite.ts') }));
  },
});

/** For a bundle that is given the modules for logs and trackers, which may be the whole one, from outside. */
export const givenWasm = rewriting(
  'given-wasm',
  new RegExp(`build[\\\\/](logs|trackers|${WHOLE})[\\\\/]packed\\.js$`),
  () => "export const packed = '';",
);

/** For a worker that is given all its wasm. The inflater builds tables as it loads, which is a third of a worker's start. */
export const withoutUnpack = rewriting(
  'without-unpack',
  /core[\\/]unpack\.ts$/,
  () => 'export const unpack = undefined;',
);

/** A worker has the list of panels for their tasks, and never loads an element. */
export const withoutElements = rewriting('without-elements', /panels[\\/][^\\/]+[\\/]element\.ts$/, () => '');

export const nodeUnpack = rewriting(
  'node-unpack',
  /core[\\/]unpack\.ts$/,
  () => "export { unpack } from './unpack-node.js';",
);

/** The folders of the npm packages that have gone into any bundle. */
export const bundledPackages = /** @type {Set<string>} */ (new Set());

/** @param {import('esbuild').BuildOptions} options */
export async function bundle({ plugins = [], ...options }) {
  const result = await build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    target: 'es2022',
    external: ['node:*'],
    legalComments: 'none',
    logOverride: { 'empty-import-meta': 'silent', 'commonjs-variable-in-esm': 'silent' },
    ...options,
    plugins: [...plugins, ...(oneWasm ? [wholeWasm] : []), trimStyles, guardDom, fixLocale, trimGlue, trimSqlite],
    metafile: true,
  });
  for (const input of Object.keys(result.metafile.inputs)) {
    const folder = /^(.*node_modules\/(@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (folder) bundledPackages.add(folder);
  }
  return result;
}

/**
 * One entry with all that it imports, now or later, as the text of a script.
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} [options]
 */
export async function bundleScript(entry, options) {
  const { outputFiles = [] } = await bundle({ entryPoints: [entry], format: 'iife', write: false, ...options });
  return outputFiles[0].text;
}
