// npm run build: builds dist/, skipping each half whose inputs have not changed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buildTypes } from './build-types.mjs';
import { buildWasm } from './build-wasm.mjs';
import { generated, oneWasm } from './generated.mjs';
import { ensurePackages } from './setup.mjs';
import { root } from './shell.mjs';

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

/**
 * @param {string} name
 * @param {string[]} inputs
 * @param {string} product
 * @param {() => unknown} make
 */
async function step(name, inputs, product, make) {
  const hash = createHash('sha256').update(`${process.env.TENSORPANE_WASM_NAMES} ${oneWasm}`);
  for (const file of inputs.flatMap((input) => filesAt(join(root, input))))
    hash.update(relative(root, file)).update(readFileSync(file));
  const stamp = join(generated, `${name}.stamp`);
  const digest = hash.digest('hex');
  if (existsSync(join(root, product)) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  mkdirSync(generated, { recursive: true });
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

async function buildPackage() {
  // Imported late, since they need the packages.
  const { buildJs } = await import('./build-js.mjs');
  const { checkBudgets } = await import('./budgets.mjs');
  await buildJs();
  buildTypes();
  if (!oneWasm) await checkBudgets();
}

try {
  ensurePackages();
  const settings = ['pkg.json', 'scripts/generated.mjs'];
  const rust = ['src', 'tools', 'Cargo.toml', 'Cargo.lock', 'scripts/build-wasm.mjs', ...settings];
  await step('wasm', rust, 'build/crates.txt', buildWasm);
  const scripts = ['build-js', 'build-types', 'bundle', 'budgets'].map((name) => `scripts/${name}.mjs`);
  const web = ['www', 'build/wasm.stamp', 'package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.types.json'];
  await step('js', [...web, ...scripts], 'dist/cli.js', buildPackage);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
