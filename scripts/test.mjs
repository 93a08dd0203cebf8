// npm test [-- STAGE...]: sets up, builds, and runs every check, or only the stages named.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureChromium, ensureFirefox, ensurePythonTools, ensureRust, ensureWebKit, pkg } from './setup.mjs';
import { root, run } from './shell.mjs';

await import('./build.mjs');

/** @param {string[]} args */
const node = (...args) => run(process.execPath, args, { stdio: 'inherit' });

/** @param {string[]} args */
function cargo(...args) {
  ensureRust();
  run('cargo', args, { stdio: 'inherit' });
}

/** @param {string} folder */
function nodeTests(folder) {
  const names = readdirSync(join(root, 'tests', folder)).filter((name) => name.endsWith('.test.mjs'));
  node('--test', '--test-concurrency=2', '--test-reporter=spec', ...names.map((name) => join('tests', folder, name)));
}

/** @param {string} folder */
function browserTests(folder) {
  process.env.TENSORPANE_CHROMIUM = ensureChromium();
  const firefox = ensureFirefox();
  if (firefox) process.env.TENSORPANE_FIREFOX = firefox;
  nodeTests(folder);
}

/** @type {Record<string, () => void>} */
const stages = {
  lint() {
    node('node_modules/prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', '.');
    node('node_modules/eslint/bin/eslint.js', '--max-warnings', '0', '.');
    node('node_modules/typescript/bin/tsc');
    node('node_modules/dependency-cruiser/bin/dependency-cruise.mjs', '--no-progress', 'www');
    node('scripts/check-rust-layers.mjs');
    const linters = ensurePythonTools('lint');
    run(join(linters, 'ruff'), ['format', '--check', '--quiet', '.']);
    run(join(linters, 'ruff'), ['check', '--quiet', '.']);
    run(join(linters, 'mypy'), ['benches', 'demo', 'python/tensorpane', 'python/hatch_build.py']);
  },
  rust() {
    const deny = ['--', '-D', 'warnings'];
    const wasm = ['--target', pkg.toolchain.target, '--all-features'];
    cargo('fmt', '--all', '--check');
    cargo('clippy', '--locked', '--quiet', '--workspace', '--all-targets', ...deny);
    cargo('clippy', '--locked', '--quiet', ...wasm, ...deny);
    const fuzz = ['--manifest-path', 'fuzz/Cargo.toml'];
    cargo('fmt', ...fuzz, '--check');
    cargo('clippy', '--locked', '--quiet', ...fuzz, '--no-default-features', '--target-dir', 'target', ...deny);
    cargo('test', '--locked', '--quiet');
  },
  api: () => nodeTests('api'),
  browser: () => browserTests('browser'),
  package() {
    ensureWebKit();
    browserTests('package');
  },
  python() {
    // Before the test files, which run side by side.
    for (const name of /** @type {const} */ (['lint', 'build', 'notebook'])) ensurePythonTools(name);
    browserTests('python');
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stages);
const failed = chosen.filter((name) => {
  console.error(`\n== ${name}`);
  try {
    if (!Object.hasOwn(stages, name)) throw new Error(`The stages are ${Object.keys(stages).join(', ')}.`);
    stages[name]();
    return false;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return true;
  }
});
console.error(failed.length > 0 ? `\nFailed: ${failed.join(', ')}` : '\nAll checks passed.');
process.exit(failed.length > 0 ? 1 : 0);
