// npm run build: builds dist/, skipping each half whose inputs have not changed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildWasm } from './build-wasm.mjs';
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
  const hash = createHash('sha256').update(process.env.TENSORPANE_WASM_NAMES ?? '');
  for (const file of inputs.flatMap((input) => filesAt(join(root, input))))
    hash.update(file).update(readFileSync(file));
  const [stamp, digest] = [join(root, 'build', `${name}.stamp`), hash.digest('hex')];
  if (existsSync(join(root, product)) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  mkdirSync(join(root, 'build'), { recursive: true });
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

try {
  ensurePackages();
  await step(
    'wasm',
    ['src', 'tools', 'Cargo.toml', 'Cargo.lock', 'scripts/build-wasm.mjs'],
    'build/core_bg.wasm',
    buildWasm,
  );
  // Imported late, since it needs the packages.
  const { buildJs, buildTypes } = await import('./build-js.mjs');
  const inputs = [
    'www',
    'scripts/build-js.mjs',
    'build/core_bg.wasm',
    'pkg.json',
    'package-lock.json',
    'tsconfig.types.json',
  ];
  await step('js', inputs, 'dist/cli.js', () => buildJs().then(buildTypes));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
