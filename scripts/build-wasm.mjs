// Compiles the Rust core into build/: a folder for each wasm module, with its glue and its packed bytes.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { generated, oneWasm, WHOLE, writeString } from './generated.mjs';
import { ensureRust, pkg } from './setup.mjs';
import { cache, output, root, run } from './shell.mjs';

const { profile, modules } = pkg.wasm;
const { target } = pkg.toolchain;
const QUIETLY = ['--locked', '--quiet'];
const WASM_OPT = join(root, 'node_modules/binaryen/bin/wasm-opt');
/** Later passes gain a little more. The first kilobyte of memory is the far end of Rust's stack. */
const OPTIMISATIONS = ['-Os', '-Os', '--gufa', '-Os', '--zero-filled-memory', '--low-memory-unused'];
/** Those that rustc's output uses. The oldest browsers that we support have them all. */
const FEATURES = ['simd', 'bulk-memory', 'nontrapping-float-to-int', 'reference-types', 'multivalue', 'sign-ext'];

/**
 * Returns the path of the wasm file.
 * @param {string[]} features
 */
function compile(features) {
  const targetDir = process.env.CARGO_TARGET_DIR ?? join(root, 'target');
  // Keeps the builder's home directory out of the file.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const flags = ['-Ctarget-feature=+simd128', `--remap-path-prefix=${cargoHome}=cargo`];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
  // Only as a cdylib: asking for the rlib too would switch off link-time optimisation.
  const library = ['--lib', '--crate-type', 'cdylib', '--features', features.join(',')];
  const place = ['--profile', profile, '--target', target, '--target-dir', targetDir];
  run('cargo', ['rustc', ...QUIETLY, ...library, ...place], { env });
  return join(targetDir, target, profile, 'tensorpane.wasm');
}

/** @param {string[]} args */
function bindgen(...args) {
  run('cargo', ['run', ...QUIETLY, '--package', 'bindgen', '--target-dir', join(cache, 'bindgen'), '--', ...args]);
}

/**
 * With TENSORPANE_WASM_NAMES set, function names stay in the wasm file, for profilers.
 * @param {string} name
 * @param {string[]} features
 */
function buildModule(name, features) {
  const wasm = compile(features);
  const folder = join(generated, name);
  const keepsNames = Boolean(process.env.TENSORPANE_WASM_NAMES);
  bindgen('glue', wasm, folder, ...(keepsNames ? ['--names'] : []));
  const file = join(folder, 'glue_bg.wasm');
  const options = [...OPTIMISATIONS, ...FEATURES.map((feature) => `--enable-${feature}`)];
  run(process.execPath, [WASM_OPT, file, '-o', file, ...options, ...(keepsNames ? ['--debuginfo'] : [])]);
  bindgen('pack', folder);
  const packed = readFileSync(join(folder, 'glue_bg.zlib'));
  writeString(`${name}/packed`, 'packed', packed.toString('base64'));
}

/** Lists the crates in the wasm with their licences. */
function writeCrates() {
  const shape = ['--edges', 'normal,no-proc-macro', '--prefix', 'none', '--format', '{p} {l} {r}'];
  const tree = output('cargo', ['tree', '--locked', '--all-features', '--target', target, ...shape]);
  if (tree === undefined) throw new Error('cargo tree failed');
  const [, ...crates] = tree.replaceAll(' (*)', '').split('\n');
  writeFileSync(join(generated, 'crates.txt'), [...new Set(crates)].sort().join('\n'));
}

export function buildWasm() {
  ensureRust();
  console.error('Compiling the core (a few minutes)');
  buildModule(WHOLE, modules);
  for (const name of modules) {
    if (oneWasm) cpSync(join(generated, WHOLE), join(generated, name), { recursive: true });
    else buildModule(name, [name]);
  }
  writeCrates();
}
