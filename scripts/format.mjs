// npm run format
import { ensurePackages, ensureRust } from './setup.mjs';
import { run } from './shell.mjs';

ensurePackages();
ensureRust();
run('cargo', ['fmt', '--all']);
run('cargo', ['fmt', '--manifest-path', 'fuzz/Cargo.toml']);
run(process.execPath, ['node_modules/prettier/bin/prettier.cjs', '--write', '--log-level', 'warn', '.']);
