// Builds dist/.
import { build } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { buildWasm } from './build-wasm.mjs';
import { pkg } from './setup.mjs';

if (!process.argv.includes('--js')) buildWasm();
const wasm = deflateRawSync(readFileSync('build/core_bg.wasm'), { level: 9 });
console.error(`wasm: ${wasm.length} bytes deflated`);
writeFileSync('build/inline.js', `export const wasm = ${JSON.stringify(wasm.toString('base64'))};\n`);
await build({ entryPoints: pkg.entries, bundle: true, format: 'esm', outdir: 'dist', target: 'es2022' });
