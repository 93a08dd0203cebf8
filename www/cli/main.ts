#!/usr/bin/env node
/** The `tensorpane` command. */
import { readFileSync } from 'node:fs';
import { messageOf } from '../base/errors.js';
import { provideDisk } from '../sources/bytes.js';
import { readDisk } from '../sources/disk.js';
import { exportCommand } from './export.js';
import { inspect } from './inspect.js';
import { HELP, parseOptions, UsageError } from './options.js';
import { report } from './report.js';
import { serve } from './serve.js';
import { site } from './site.js';
import { say } from './terminal.js';
import { pageCommand } from './write.js';

const COMMANDS = { serve, inspect, export: exportCommand, report, site, page: pageCommand };

function version(): string {
  return (JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as { version: string }).version;
}

provideDisk(readDisk);

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') say(error.message);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

// With no one to read the messages, the work is still done.
process.stderr.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exit(1);
});

try {
  const options = parseOptions(process.argv.slice(2));
  options.notices.forEach(say);
  if (options.help) console.log(HELP);
  else if (options.version) console.log(version());
  else await COMMANDS[options.command](options);
} catch (error) {
  say(messageOf(error) + (error instanceof UsageError ? ' (see tensorpane --help)' : ''));
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
