// Compiles the Rust core and generates its glue into build/.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ensureRust, pkg } from './setup.mjs';
import { cache, output, root, run } from './shell.mjs';

/** With TENSORPANE_WASM_NAMES set, function names stay in the wasm file, for profilers. */
export function buildWasm() {
  ensureRust();
  const { profile, features } = pkg.wasm;
  const { target } = pkg.toolchain;
  const targetDir = process.env.CARGO_TARGET_DIR ?? join(root, 'target');
  const common = ['--locked', '--quiet'];
  console.error('Compiling the core (about two minutes the first time)');
  // Keeps the builder's home directory out of the file.
  const flags = [
    '-Ctarget-feature=+simd128',
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`,
  ];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
  // Only as a cdylib: asking for the rlib too would switch off link-time optimisation.
  const library = ['--lib', '--crate-type', 'cdylib', '--features', features.join(',')];
  run('cargo', ['rustc', ...common, ...library, '--profile', profile, '--target', target, '--target-dir', targetDir], {
    env,
  });
  const wasm = join(targetDir, target, profile, 'tensorpane.wasm');
  const names = process.env.TENSORPANE_WASM_NAMES ? ['--names'] : [];
  const tool = ['--package', 'bindgen', '--target-dir', join(cache, 'bindgen')];
  run('cargo', ['run', ...common, ...tool, '--', wasm, join(root, 'build'), ...names]);
  const tree = [
    'tree',
    '--locked',
    '--edges',
    'normal,no-proc-macro',
    '--prefix',
    'none',
    '--format',
    '{p} {l} {r}',
    '--target',
    target,
  ];
  const crates = (output('cargo', [...tree, '--features', features.join(',')]) ?? '')
    .replaceAll(' (*)', '')
    .split('\n')
    .slice(1);
  writeFileSync(join(root, 'build/crates.txt'), [...new Set(crates)].sort().join('\n'));
}
