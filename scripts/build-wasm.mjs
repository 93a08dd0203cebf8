// Compiles the Rust core and generates its glue into build/.
import { join } from 'node:path';
import { ensureRust, pkg } from './setup.mjs';
import { cache, root, run } from './shell.mjs';

/** With TENSORPANE_WASM_NAMES set, function names stay in the wasm file, for profilers. */
export function buildWasm() {
  ensureRust();
  const { profile, features } = pkg.wasm;
  const { target } = pkg.toolchain;
  const targetDir = process.env.CARGO_TARGET_DIR ?? join(root, 'target');
  const common = ['--locked', '--quiet'];
  console.error('Compiling the core (about two minutes the first time)');
  // Only as a cdylib: asking for the rlib too would switch off link-time optimisation.
  const library = ['--lib', '--crate-type', 'cdylib', '--features', features.join(',')];
  run('cargo', ['rustc', ...common, ...library, '--profile', profile, '--target', target, '--target-dir', targetDir]);
  const wasm = join(targetDir, target, profile, 'tensorpane.wasm');
  const names = process.env.TENSORPANE_WASM_NAMES ? ['--names'] : [];
  const tool = ['--package', 'bindgen', '--target-dir', join(cache, 'bindgen')];
  run('cargo', ['run', ...common, ...tool, '--', wasm, join(root, 'build'), ...names]);
}
