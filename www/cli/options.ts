/** The command line. TensorBoard's flags are accepted, with either underscores or hyphens. */
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { messageOf } from '../base/errors.js';

export class UsageError extends Error {}

export const HELP = `tensorpane: TensorBoard without the server

Usage
  tensorpane DIR                       serve the viewer for a log directory, archive or file
  tensorpane inspect DIR [--json]      list runs, tags, step ranges and problems; or explain a tf.data snapshot
  tensorpane export DIR [-o FILE]      write every scalar point as a long table
  tensorpane report DIR -o FILE.html   write one self-contained page
  tensorpane site DIR -o FOLDER        write the viewer and the logs for a static host
  tensorpane page -o FILE.html         write the empty viewer, to use offline

Logs
  --logdir DIR                 the same as DIR
  --logdir_spec NAME:DIR,...   several directories, each under its name
  --step_column NAME           the step column of tables that have it

Serving
  --port N                     default 6006 or the next free one; 0 picks any
  --host NAME                  default 127.0.0.1
  --bind_all                   listen on every interface; use it with --token
  --token SECRET               answer only those who have it; the printed address does
  --allow_host NAME            also answer to NAME, NAME:PORT or *.DOMAIN, as behind a proxy
  --path_prefix PATH           serve under this path
  --window_title TEXT          also for reports and sites
  --view FILE                  open on a view that the viewer saved; also for reports and sites
  --reload_interval SECONDS    default 5; 0 loads once
  --no-open                    do not open a browser

Inspect, export, report and site
  -o, --output FILE            written whole or not at all; an export goes to standard output by default
  --format csv|jsonl|parquet   by default from the file name, or csv
  --run REGEX, --tag REGEX     only the runs and tags that match
  --attach REGEX               in a report of some runs or tags, also the arrays, snapshots, graphs and embeddings that match
  --media_limit MIB            images, audio and arrays in a report; default 25, 0 leaves them out
  --copy-logs                  a site holds copies of the logs, which a visitor downloads whole
  --thread_pool_size N         for a tf.data snapshot that does not show it

  -h, --help    --version
Exit status: 0 done, 1 failed, 2 wrong usage.`;

const KEEPS_ALL = 'every point is kept';
const FOLLOWS_ALL = 'every file is followed';
/** TensorBoard's flags that have no meaning here, and why. */
const IGNORED: Record<string, string> = {
  samples_per_plugin: KEEPS_ALL,
  purge_orphaned_data: 'superseded points are kept, and drawn faintly',
  load_fast: 'there is one loader',
  reload_multifile: FOLLOWS_ALL,
  reload_multifile_inactive_secs: FOLLOWS_ALL,
  detect_file_replacement: 'replaced files are always noticed',
  max_reload_threads: 'workers do the reading',
  reload_task: 'workers do the reading',
  reuse_port: 'a free port is found instead',
  generic_data: 'there is one loader',
  extra_data_server_flags: 'there is one loader',
  verbosity: 'problems are listed in the page',
  logtostderr: 'problems are listed in the page',
};

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const OPTIONS = {
  ...{ logdir: text, logdir_spec: text, event_file: text, step_column: text, port: text, host: text, bind_all: flag },
  ...{ path_prefix: text, window_title: text, reload_interval: text, no_open: flag, inspect: flag, json: flag },
  ...{ format: text, run: text, tag: text, media_limit: text, attach: text, thread_pool_size: text },
  ...{ token: text, view: text, copy_logs: flag, version: flag, version_tb: flag },
  allow_host: { type: 'string', multiple: true },
  output: { type: 'string', short: 'o' },
  help: { type: 'boolean', short: 'h' },
} as const;

const COMMANDS = ['serve', 'inspect', 'export', 'report', 'site', 'page'] as const;
type Command = (typeof COMMANDS)[number];

/** Flags that some commands have no use for. TensorBoard's own are left out, since it takes them with `--inspect`. */
const USED_BY: Record<string, readonly Command[]> = {
  output: ['export', 'report', 'site', 'page'],
  json: ['inspect'],
  thread_pool_size: ['inspect'],
  format: ['export'],
  run: ['inspect', 'export', 'report'],
  tag: ['inspect', 'export', 'report'],
  media_limit: ['report'],
  attach: ['report'],
  token: ['serve'],
  view: ['serve', 'report', 'site'],
  copy_logs: ['site'],
};

export interface Root {
  path: string;
  name?: string;
}

export const isUrl = (path: string): boolean => /^[a-z][a-z0-9]+:\/\//i.test(path);

/** Where there are no drives, `a:/logs` is the name "a" and a path, as it is to TensorBoard. */
function startsWithDrive(item: string): boolean {
  if (/^[a-z]:\\/i.test(item)) return true;
  return /^[a-z]:\//i.test(item) && (process.platform === 'win32' || existsSync(item));
}

/** "name:path" or "path". */
function parseSpec(spec: string): Root[] {
  return spec
    .split(',')
    .filter(Boolean)
    .map((item) => {
      const [, name, path] = /^([^/\\:]+):(.*)$/.exec(item) ?? [];
      if (name === undefined || startsWithDrive(item) || isUrl(item)) return { path: item };
      if (path === '') throw new Error(`--logdir_spec has no path after "${name}:"; is a variable unset?`);
      return { name, path };
    });
}

export function numberOption(name: string, given: string | undefined, most: number): number | undefined {
  if (given === undefined) return undefined;
  const value = given.trim() === '' ? NaN : Number(given);
  if (value >= 0 && value <= most && (name !== 'port' || Number.isInteger(value))) return value;
  throw new UsageError(`--${name} is "${given}"; expected a number from 0 to ${most}`);
}

export function parseOptions(argv: readonly string[]) {
  const args: string[] = [];
  const notices: string[] = [];
  for (let i = 0; i < argv.length; i++) {
    const arg = argv[i].replace(/^--[^=]+/, (name) => `--${name.slice(2).replaceAll('-', '_')}`);
    const name = /^--([^=]+)/.exec(arg)?.[1] ?? '';
    if (!Object.hasOwn(IGNORED, name)) {
      args.push(arg);
      continue;
    }
    notices.push(`--${name} is ignored: ${IGNORED[name]}`);
    if (!arg.includes('=') && /^(true|false|auto|thread|process|blocking|-?\d+|\w+=\d.*|)$/i.test(argv[i + 1] ?? ''))
      i++;
  }
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const named = COMMANDS.find((command) => command === positionals[0]);
    const paths = [...positionals.slice(named ? 1 : 0), values.logdir, values.event_file].filter(
      (path) => path !== undefined,
    );
    if (paths.includes(''))
      throw new Error('the log directory is empty text; is a variable unset? Write "." for this one');
    if (values.token === '') throw new Error('--token is empty text; is a variable unset?');
    const roots: Root[] = [...paths.map((path) => ({ path })), ...parseSpec(values.logdir_spec ?? '')];
    const command = named ?? (values.inspect ? 'inspect' : 'serve');
    const misplaced = Object.keys(values).find((name) => USED_BY[name]?.includes(command) === false);
    if (misplaced && !values.help) throw new Error(`--${misplaced} is only for ${USED_BY[misplaced].join(', ')}`);
    if (command === 'page' && roots.length > 0) throw new Error('page takes no logs; report puts them in a page');
    return { ...values, version: values.version ?? values.version_tb, command, roots, notices };
  } catch (error) {
    throw new UsageError(messageOf(error).split('. ')[0]);
  }
}

export type Options = ReturnType<typeof parseOptions>;
