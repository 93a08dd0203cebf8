// Loading ten million points from event files. Each load is cold, and includes importing the library.
import { generated, loadInChromium, loadInNode, loadInRustboard, withPicked } from '../logs.mjs';
import { median } from '../measure.mjs';

const POINTS = 10_000_000;

/**
 * The median of each contestant. They take turns, so that a busy moment hurts them alike.
 * @param {(() => number | undefined | Promise<number>)[]} contestants
 */
async function race(contestants, rounds = 5) {
  const times = contestants.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (const [i, contestant] of contestants.entries()) times[i].push((await contestant()) ?? NaN);
  }
  return times.map(median);
}

/** Runs in the page: how long the browser takes to hand over the picked files' bytes. */
async function readOnly() {
  const [start, files] = [performance.now(), [...(document.querySelector('input')?.files ?? [])]];
  const readAll = async () => {
    for (let file = files.pop(); file; file = files.pop()) {
      for (let at = 0; at < file.size; at += 8 << 20) await file.slice(at, at + (8 << 20)).arrayBuffer();
    }
  };
  await Promise.all([1, 2, 3, 4].map(readAll));
  return performance.now() - start;
}

/** @param {import('../measure.mjs').Report} report */
export default async function events(report) {
  for (const [style, atLeast] of /** @type {const} */ ([
    ['simple', 8],
    ['tensor', 14],
  ])) {
    const folder = generated(16, 25, 25_000, style);
    const [peer, node, browser, floor] = await race([
      () => loadInRustboard(folder),
      () => loadInNode(folder, POINTS).ms,
      async () => (await loadInChromium(folder, POINTS)).ms,
      () => withPicked(folder, (page) => page.evaluate(readOnly)),
    ]);
    const work = `Load 10 million points, \`${style}\``;
    const native = { peerName: "TensorBoard's native loader", peer: peer || undefined };
    report({ work: `${work}, in Node`, ours: node, ...native, atLeast });
    report({
      work: `${work}, in Chromium`,
      ours: browser,
      peerName: 'Only reading the files there',
      peer: floor,
      atMost: 1.25,
    });
  }
  const [one, sixteen] = await race(
    [generated(1, 25, 400_000), generated(16, 25, 25_000)].map((folder) => () => loadInNode(folder, POINTS).ms),
  );
  report({ work: 'Load them from one file, in Node', ours: one, peerName: '16 files', peer: sixteen, atMost: 1.5 });
}
