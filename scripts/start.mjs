// npm start [-- ARGS]: builds, then runs the command. With no logs named, it shows the demo runs.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './shell.mjs';

await import('./build.mjs');

const args = process.argv.slice(2);
const takesValue = /^--(port|host|allow.host|path.prefix|window.title|reload.interval|step.column)$/;
const namesLogs = args.some((arg, i) =>
  arg.startsWith('-') ? /^--(logdir|event.file)/.test(arg) : !takesValue.test(args[i - 1] ?? ''),
);
if (!namesLogs) process.argv.push(join(root, 'tests/fixtures/corpus/logs/tff-fedavg'));
// npm runs scripts in the checkout, but relative paths are meant from where the user is.
process.chdir(process.env.INIT_CWD ?? root);
await import(pathToFileURL(join(root, 'dist/cli.js')).href);
