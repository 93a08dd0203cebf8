// Following live logs: what one new point costs among many runs, and what data sets beside the logs cost.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cache, root } from '../../scripts/shell.mjs';
import { event, value } from '../../tests/event-writer.mjs';
import { generated, NODE_ENTRY, removing, scratch } from '../logs.mjs';
import { median, time } from '../measure.mjs';
import { longTasks, withPage, withViewer } from '../viewer.mjs';

/** @typedef {import('../measure.mjs').Report} Report */
/** @typedef {import('playwright-core').Page} Page */

/** @type {typeof import('../../www/node.js')} */
const { openLogs } = await import(NODE_ENTRY);

const isSmall = process.env.TENSORPANE_BENCH_SMALL !== undefined;
const [MANY, IMAGES, ARRAYS, SECONDS] = isSmall ? [200, 5000, 5000, 10] : [1000, 200_000, 480_000, 60];
const LIVE_RUN = 'config_0/seed_0';
const LIVE_FILE = `${LIVE_RUN}/events.out.tfevents.1700000000.host.1.0`;
const TAG = 'train/metric_0';
const STEPS = 100;
const POLL_MS = 5000;

/** @param {number} count */
const counted = (count) => count.toLocaleString('en-US');

/**
 * A copy of so many runs, which the caller removes. Only the first has been written to lately.
 * @param {number} runs
 */
function sweep(runs) {
  const folder = scratch();
  cpSync(generated(runs, 20, STEPS), folder, { recursive: true });
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (path !== LIVE_FILE) utimesSync(join(folder, path), 1.7e9, 1.7e9);
  }
  return folder;
}

/**
 * Gives a function that logs one more point in the live run.
 * @param {string} folder
 */
function trainer(folder) {
  let step = STEPS;
  return () => {
    appendFileSync(join(folder, LIVE_FILE), event(step, 2e9 + step, value.simple(TAG, 1 / step)));
    step += 1;
  };
}

/**
 * One run beside so many empty files, most of them hard links. They are made once, and kept in the cache.
 * @param {number} count
 * @param {string} extension
 */
function besideDataSet(count, extension) {
  const folder = join(cache, 'logs', `${count}-${extension}`);
  if (!existsSync(folder)) {
    const partial = scratch();
    mkdirSync(join(partial, 'data'));
    const pathOf = (/** @type {number} */ i) => join(partial, 'data', `${i}.${extension}`);
    for (let i = 0; i < count; i++) {
      // File systems limit the links to one file.
      if (i % 1000 === 0) writeFileSync(pathOf(i), '');
      else linkSync(pathOf(i - (i % 1000)), pathOf(i));
    }
    renameSync(partial, folder);
  }
  cpSync(generated(1, 20, STEPS), folder, { recursive: true });
  return folder;
}

/**
 * From one new point until a watcher has the change and the run's line, by a poll and by `refresh()`.
 * @param {number} runs
 */
const inNode = (runs) =>
  removing(sweep(runs), async (folder) => {
    // Until then, a folder's times are too young to be trusted.
    await sleep(3000);
    const logs = await openLogs(folder);
    /** @type {{ backend: import('../../www/engine/backend.js').LocalBackend }} */
    const { backend } = Reflect.get(logs, Symbol.for('tensorpane.connection.1'))();
    const changes = backend.watch(new AbortController().signal);
    await changes.next();
    const train = trainer(folder);
    const now = performance.now.bind(performance);
    let ahead = 0;
    let bytes = 0;
    /** @param {() => Promise<void>} look */
    async function medianOf(look) {
      const times = [];
      for (let round = 0; round < 41; round++) {
        const change = changes.next();
        await sleep(60);
        train();
        // A poll does the work that is due for the time since the last.
        ahead += POLL_MS;
        const follow = async () => {
          await look();
          bytes = JSON.stringify((await change).value).length;
          await logs.curves([{ run: LIVE_RUN, tag: TAG }]);
        };
        times.push(await time(follow, 1));
      }
      return median(times);
    }
    performance.now = () => now() + ahead;
    const [refresh, poll] = [await medianOf(() => logs.refresh()), await medianOf(() => backend.poll())];
    Reflect.deleteProperty(performance, 'now');
    const { length } = (await logs.scalars(LIVE_RUN, TAG)).steps;
    await logs.close();
    if (length !== STEPS + 82) throw new Error(`following left ${length} steps`);
    return { poll, refresh, bytes };
  });

/** Runs in the command's process, and answers any message with its CPU time. */
const CPU_PROBE = `data:text/javascript,process.on('message', () => process.send(process.cpuUsage()))`;

/**
 * With the command's page open on this view, calls `act` before each poll for a while. Gives the milliseconds of CPU
 * that a poll took in the command and in the page's own thread.
 * @param {string} folder
 * @param {object} view
 * @param {number} lines
 * @param {() => void} act
 */
const whileWatching = (folder, view, lines, act, seconds = SECONDS) =>
  withPage(async (page) => {
    const options = { execArgv: ['--import', CPU_PROBE], silent: true };
    const server = fork(join(root, 'dist/cli.js'), [folder, '--port=0', '--no-open'], options);
    try {
      const [printed] = await once(/** @type {import('node:stream').Readable} */ (server.stdout), 'data');
      await page.goto(/http:\S+/.exec(String(printed))?.[0] ?? '');
      await page.waitForSelector('tensorpane-chart');
      await page.evaluate(`document.querySelector('tensor-pane').view = ${JSON.stringify({ version: 1, ...view })}`);
      await page.waitForFunction(`isComplete(${lines})`);
      await sleep(POLL_MS);
      const session = await page.context().newCDPSession(page);
      await session.send('Performance.enable', { timeDomain: 'threadTicks' });
      const spent = async () => {
        server.send('cpu');
        const [{ user, system }] = await once(server, 'message');
        const { metrics } = await session.send('Performance.getMetrics');
        return [(user + system) / 1000, 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN)];
      };
      const before = await spent();
      const polls = (1000 * seconds) / POLL_MS;
      for (let poll = 0; poll < polls; poll++) {
        act();
        await sleep(POLL_MS);
      }
      const [inServer, inPage] = (await spent()).map((ms, i) => (ms - before[i]) / polls);
      await expectPoints(page, STEPS + polls);
      return { inServer, inPage };
    } finally {
      server.kill('SIGKILL');
    }
  });

/**
 * Waits until a chart has drawn the live run's last point.
 * @param {Page} page
 * @param {number} points
 */
async function expectPoints(page, points) {
  const hasAll = `[...document.querySelector('tensor-pane').shadowRoot.querySelector('tensorpane-grid').shadowRoot
    .querySelectorAll('tensorpane-chart')].some((chart) => chart.data.value?.xRange?.[1] === ${points - 1})`;
  await page.waitForFunction(hasAll, undefined, { timeout: 3 * POLL_MS });
}

/**
 * @param {number} runs
 * @param {number} drawn
 */
function inPage(runs, drawn) {
  const shown = Array.from({ length: drawn }, (_, run) => `config_${run >> 2}/seed_${run % 4}`);
  const view = { tab: 'tag:train', groupBy: 'none', ...(drawn < runs && { shown, others: false }) };
  return removing(sweep(runs), (folder) => whileWatching(folder, view, drawn, trainer(folder)));
}

/** @param {Report} report */
async function manyRuns(report) {
  const among = `One new point among ${counted(MANY)} runs`;
  const peerName = 'Among 10';
  const [few, many] = [await inNode(10), await inNode(MANY)];
  report({ work: `${among}, by a poll in Node`, ours: many.poll, peerName, peer: few.poll, atMost: 1.5 });
  report({ work: 'The change that it sends', ours: many.bytes, unit: 'bytes', peerName, peer: few.bytes, atMost: 1 });
  report({ work: 'The same by `refresh()`, which checks every file', ours: many.refresh, peerName, peer: few.refresh });
  const [small, large, whole] = [await inPage(10, 10), await inPage(MANY, 10), await inPage(MANY, MANY)];
  const [peer, ours, all] = [small, large, whole].map((cost) => cost.inServer + cost.inPage);
  report({ work: `${among}, 10 of them drawn: CPU of command and page`, ours, peerName, peer, atMost: 1.5 });
  report({ work: 'The same with all drawn, so that one chart of them is redrawn', ours: all, peerName, peer });
}

/** @param {Report} report */
async function images(report) {
  const folder = besideDataSet(IMAGES, 'png');
  const added = join(folder, 'data/new.png');
  for (const isGrowing of [false, true]) {
    const train = trainer(besideDataSet(IMAGES, 'png'));
    const act = () => {
      train();
      if (!isGrowing) return;
      rmSync(added, { force: true });
      writeFileSync(added, '');
    };
    // Long enough for the names of a folder that changes to be read twice.
    const seconds = isGrowing ? 2 * SECONDS + 10 : SECONDS;
    const { inServer } = await whileWatching(folder, { tab: 'tag:train' }, 1, act, seconds);
    const work = isGrowing
      ? 'The same while their folder keeps changing'
      : `The command, watching one run beside ${counted(IMAGES)} images`;
    report({ work, ours: (100 * inServer) / POLL_MS, unit: '% of a core', atMost: 3 });
  }
}

/** @param {Report} report */
async function arrays(report) {
  const peer = await withViewer(generated(1, 20, STEPS), 1, (_, ms) => ms);
  await withViewer(besideDataSet(ARRAYS, 'npy'), 1, async (page, ours) => {
    const work = `From the command to the charts of one run beside ${counted(ARRAYS)} arrays`;
    report({ work, ours, peerName: 'Without them', peer });
    report({ work: "The page's longest task meanwhile", ours: Math.max(0, ...(await longTasks(page))) });
  });
}

/** @param {Report} report */
export default async function change(report) {
  await manyRuns(report);
  await images(report);
  await arrays(report);
}
