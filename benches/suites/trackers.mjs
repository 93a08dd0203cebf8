// A million points in each tracker's store: the whole of `openLogs` in a new process, against the tool's own reader.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, root } from '../../scripts/shell.mjs';
import { generated } from '../logs.mjs';
import { median, python } from '../measure.mjs';

const POINTS = 1e6;
const CLIENTS = 'TENSORPANE_TRACKERS_PYTHON';
const SCRIPT = readFileSync(join(root, 'benches/trackers.py'), 'utf8');

const STORES = [
  { name: 'wandb', about: 'W&B', reader: '`DataStore` and `json`', atLeast: 5, setting: 'TENSORPANE_WANDB_PYTHON' },
  { name: 'mlflow-files', about: 'MLflow, files', reader: '`get_metric_history`', atLeast: 2 },
  { name: 'mlflow-sqlite', about: 'MLflow, SQLite', reader: '`get_metric_history`', atLeast: 2 },
  { name: 'trackio', about: 'Trackio', reader: '`SQLiteStorage.get_logs`', atLeast: 2 },
  { name: 'dvclive', about: 'DVCLive', reader: '`parse_metrics`', atLeast: 2 },
  { name: 'console', about: 'Console logs', reader: 'A regular expression in Python' },
];

/** As the peer's time does, it leaves out starting the interpreter and the import. */
const LOAD = `
import { openLogs } from ${JSON.stringify(new URL('../../dist/node.js', import.meta.url).href)};
const start = performance.now();
const logs = await openLogs(process.argv[1]);
const milliseconds = performance.now() - start;
const peak = process.resourceUsage().maxRSS / 1000;
let points = 0;
for (const run of await logs.runs()) {
  for (const { tag } of await logs.tags(run)) {
    const { steps } = await logs.scalars(run, tag);
    // W&B adds a few samples of system metrics.
    if (steps.length > 1000) points += steps.length;
  }
}
console.log(JSON.stringify({ milliseconds, peak, points, problems: await logs.problems() }));
await logs.close();`;

/**
 * @param {string} folder
 * @returns {{ milliseconds: number, peak: number }}
 */
function load(folder) {
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', LOAD, folder], {
    encoding: 'utf8',
  });
  const result = JSON.parse(stdout || '{}');
  if (result.points !== POINTS || result.problems.length > 0)
    throw new Error(`${folder} was not read whole: ${stdout}${stderr}`);
  return result;
}

/**
 * Nothing if its client is not installed.
 * @param {string} name
 */
function written(name) {
  const folder = join(cache, 'trackers', name);
  if (existsSync(folder)) return folder;
  const part = `${folder}.part`;
  rmSync(part, { recursive: true, force: true });
  mkdirSync(part, { recursive: true });
  if (python(SCRIPT, ['write', name, part], CLIENTS) === undefined) return undefined;
  renameSync(part, folder);
  return folder;
}

/** @param {import('../measure.mjs').Report} report */
export default async function (report) {
  const events = generated(4, 10, 25_000);
  const eventsPeak = median(Array.from({ length: 3 }, () => load(events).peak));
  const absent = [];
  for (const { name, about, reader, atLeast, setting = CLIENTS } of STORES) {
    const folder = written(name);
    if (!folder) {
      absent.push(about);
      continue;
    }
    const loads = [];
    const theirs = [];
    // Taking turns shares any other load on the machine between the two.
    for (let i = 0; i < 3; i++) {
      loads.push(load(folder), load(folder), load(folder));
      const [milliseconds, points = POINTS] =
        python(SCRIPT, ['read', name, folder], setting)?.split(' ').map(Number) ?? [];
      if (points !== POINTS) throw new Error(`${reader} read ${points} points`);
      if (milliseconds !== undefined) theirs.push(milliseconds);
    }
    const ours = median(loads.map(({ milliseconds }) => milliseconds));
    report({ work: `${about}: load`, ours, peerName: reader, peer: median(theirs), atLeast });
    const peak = median(loads.map((one) => one.peak));
    report({ work: `${about}: peak memory`, ours: peak, unit: 'MB', peerName: 'Event files', peer: eventsPeak });
  }
  return absent.length > 0 ? `Their clients are not installed: ${absent.join('; ')}.` : undefined;
}
