// npm run format
import { join } from 'node:path';
import { ensurePackages, ensurePythonTools, ensureRust } from './setup.mjs';
import { run } from './shell.mjs';

ensurePackages();
ensureRust();
run('cargo', ['fmt', '--all']);
run('cargo', ['fmt', '--manifest-path', 'fuzz/Cargo.toml']);
run(join(ensurePythonTools('lint'), 'ruff'), ['format', '--quiet', '.']);
run(process.execPath, ['node_modules/prettier/bin/prettier.cjs', '--write', '--log-level', 'warn', '.']);
