// The store's whole wasm memory for logs that are hard on it. With TENSORPANE_BENCH_SMALL set, they are a tenth the size.
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { cached, generated, loadInNode, NODE_ENTRY, withPicked } from '../logs.mjs';
import { median } from '../measure.mjs';
import { writeEpisodes, writeHistograms } from '../memory-logs.mjs';

/** @typedef {import('../measure.mjs').Report} Report */

const SHRINK = process.env.TENSORPANE_BENCH_SMALL ? 10 : 1;

/**
 * Loads the histograms, and asks for the cards of 40 layers. Its text also runs in a page, so it stands alone.
 * @param {string} entry
 * @param {import('../../www/lib/logs/types.js').Source} source
 */
async function browse(entry, source) {
  const start = performance.now();
  const logs = await (await import(entry)).openLogs(source);
  const ms = performance.now() - start;
  const { backend } = logs[Symbol.for('tensorpane.connection.1')]();
  const memory = () => backend.query({ type: 'memory' }, new AbortController().signal);
  const loaded = await memory();
  const cards = [];
  for (const { tag } of (await logs.tags('run')).slice(0, 40)) {
    const asked = performance.now();
    const { steps } = await logs.distribution('run', tag, { bins: 40 });
    cards.push(performance.now() - asked);
    if (steps.length !== 2000) throw new Error(`${tag} has ${steps.length} steps`);
  }
  const browsed = await memory();
  await logs.close();
  return { ms, loaded, cards, browsed };
}

/** @param {Report} report */
async function histograms(report) {
  const layers = 200 / SHRINK;
  const folder = cached(`histograms-${layers}`, (into) => writeHistograms(into, layers, 2000));
  const file = join(folder, 'run', readdirSync(join(folder, 'run'))[0]);
  const picked = (/** @type {number} */ daysOld) => {
    const written = Date.now() / 1000 - daysOld * 86_400;
    utimesSync(file, written, written);
    return withPicked(folder, (page) =>
      page.evaluate(`(${browse})('/index.js', document.querySelector('input').files)`),
    );
  };
  for (const [where, measure] of /** @type {const} */ ([
    ['on disk, in Node', () => browse(NODE_ENTRY, folder)],
    ['picked in Chromium, a week old', () => picked(7)],
    ['picked in Chromium, just written', () => picked(0)],
  ])) {
    const { ms, loaded, cards, browsed } = /** @type {Awaited<ReturnType<typeof browse>>} */ (await measure());
    report({ work: `Load histograms of ${layers} layers × 2,000 steps, ${where}`, ours: ms });
    report({ work: "The store's memory for them", ours: loaded / 1e6, unit: 'MB' });
    report({ work: "The query for one layer's card", ours: median(cards) });
    report({ work: "The store's memory after 40 such cards", ours: browsed / 1e6, unit: 'MB' });
  }
}

/** @type {(report: Report, work: string, folder: string, points: number, atMost?: number) => void} */
function perPoint(report, work, folder, points, atMost) {
  report({ work, ours: loadInNode(folder, points).storeBytes / points, unit: 'bytes a point', atMost });
}

/** @param {Report} report */
export default async function memory(report) {
  await histograms(report);
  for (const [runs, episodes] of [
    [10, 100_000 / SHRINK],
    [100, 10_000 / SHRINK],
  ]) {
    const folder = cached(`episodes-${runs}-${episodes}`, (into) => writeEpisodes(into, runs, episodes));
    perPoint(report, `Irregular steps: ${runs} runs × 4 tags × ${episodes} episodes`, folder, runs * 4 * episodes, 16);
  }
  for (const [runs, tags, steps] of [
    [1000 / SHRINK, 20, 100],
    [1, 10_000 / SHRINK, 200],
  ]) {
    perPoint(report, `${runs} runs × ${tags} tags × ${steps} steps`, generated(runs, tags, steps), runs * tags * steps);
  }
  const runs = 1000 / SHRINK;
  const { storeBytes } = loadInNode(generated(runs, 200, 1), runs * 200);
  report({ work: `${runs} runs × 200 tags of one point`, ours: storeBytes / runs / 200, unit: 'bytes a series' });
}
