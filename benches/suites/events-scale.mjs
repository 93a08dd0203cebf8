// Logs of awkward shapes: many runs, many tags, growing, damaged, and opened over and over.
import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { output } from '../../scripts/shell.mjs';
import { event, header, value } from '../../tests/event-writer.mjs';
import { generated, loadInChromium, NODE_ENTRY, removing, scratch, withPicked } from '../logs.mjs';
import { median, time } from '../measure.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

/** @type {typeof import('../../www/node.js')} */
const { openLogs } = await import(NODE_ENTRY);

/** @param {Report} report */
async function manySeries(report) {
  for (const [name, runs, tags, steps] of /** @type {const} */ ([
    ['1,000 runs × 20 tags', 1000, 20, 100],
    ['1 run × 10,000 tags', 1, 10_000, 200],
  ])) {
    const points = runs * tags * steps;
    const { ms, storeBytes } = await loadInChromium(generated(runs, tags, steps), points);
    report({ work: `Load ${name} × ${steps} steps, in Chromium`, ours: ms });
    report({ work: "The store's memory for them", ours: storeBytes / points, unit: 'bytes a point' });
  }
}

/**
 * The time of a refresh after 1,000 new events, in one file that starts with this many steps of 25 tags.
 * @param {number} steps
 */
const refresh = (steps) =>
  removing(scratch(), async (folder) => {
    cpSync(join(generated(1, 25, steps), 'config_0/seed_0'), folder, { recursive: true });
    const [logs, path] = [await openLogs(folder), join(folder, readdirSync(folder)[0])];
    const times = [];
    const tags = await logs.tags();
    for (let round = 0, step = steps; round < 41; round++) {
      for (const end = step + 40; step < end; step++)
        appendFileSync(path, Buffer.concat(tags.map(({ tag }) => event(step, 2e9 + step, value.simple(tag, step)))));
      times.push(await time(() => logs.refresh().then(() => logs.runs()), 1));
    }
    const found = (await logs.scalars('.', tags[0].tag)).steps.length;
    await logs.close();
    if (found !== steps + 41 * 40) throw new Error(`the refreshes left ${found} steps`);
    return median(times);
  });

/**
 * The time to find the record that follows `junk`.
 * @param {Buffer} junk
 */
const resynchronise = (junk) =>
  removing(scratch(), (folder) => {
    const point = (/** @type {number} */ step) => event(step, step, value.simple('loss', step));
    writeFileSync(join(folder, 'events.out.tfevents.1'), Buffer.concat([header(), point(1), junk, point(2)]));
    return time(async () => {
      const logs = await openLogs(folder);
      const { steps } = await logs.scalars('.', 'loss');
      await logs.close();
      if (steps.length !== 2) throw new Error('a record was lost');
    }, 3);
  });

/** @param {Report} report */
async function reopen(report) {
  await withPicked(generated(4, 25, 5000), async (page) => {
    const session = await page.context().browser()?.newBrowserCDPSession();
    /** The page's whole process after a collection, in MiB. */
    const after = async (/** @type {number} */ rounds) => {
      await page.evaluate(`(async () => {
        const { openLogs } = await import('/index.js');
        for (let i = 0; i < ${rounds}; i++) await (await openLogs(document.querySelector('input').files)).close();
      })()`);
      await page.waitForTimeout(3000);
      await page.evaluate('gc()');
      const { processInfo = [] } = (await session?.send('SystemInfo.getProcessInfo')) ?? {};
      const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
      return Math.max(...(output('ps', ['-o', 'rss=', '-p', ids.join()]) ?? '').split('\n').map(Number)) / 1024;
    };
    const [before, later] = [await after(10), await after(50)];
    const work = "The page's resident memory after opening and closing logs 50 more times";
    report({ work, ours: later, unit: 'MiB', peerName: 'After 10', peer: before, atMost: 1.1 });
    report({ work: 'Workers left then', ours: page.workers().length, unit: 'workers', atMost: 0 });
  });
}

/** @param {Report} report */
export default async function scale(report) {
  await manySeries(report);
  const [peer, ours] = [await refresh(400), await refresh(400_000)];
  const work = 'Refresh after 1,000 new events, with 10 million points loaded';
  report({ work, ours, peerName: 'With 10,000', peer, atMost: 1.5 });
  for (const [name, junk] of /** @type {const} */ ([
    ['zeros', Buffer.alloc(100e6)],
    ['noise', randomBytes(100e6)],
  ])) {
    const [ours, peer] = [await resynchronise(junk), await resynchronise(junk.subarray(0, 25e6))];
    report({ work: `Find the next record after 100 MB of ${name}`, ours, peerName: '25 MB', peer, atMost: 4.4 });
  }
  await reopen(report);
}
