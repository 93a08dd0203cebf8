// What charts ask of ten million points: the round trip to the store, without drawing.
import { generated, NODE_ENTRY } from '../logs.mjs';
import { time } from '../measure.mjs';

/** @type {typeof import('../../www/node.js')} */
const { openLogs } = await import(NODE_ENTRY);

/** @param {import('../measure.mjs').Report} report */
export default async function queries(report) {
  const logs = await openLogs(generated(16, 25, 25_000));
  const [runs, tags] = [await logs.runs(), (await logs.tags()).slice(0, 12).map(({ tag }) => tag)];
  const each = (/** @type {string} */ tag) => runs.map((run) => ({ run, tag }));
  const grouped = (/** @type {string} */ tag) => [0, 4, 8, 12].map((i) => ({ runs: runs.slice(i, i + 4), tag }));

  /** @type {[string, typeof each | typeof grouped, import('../../www/lib/logs/types.js').CurveOptions][]} */
  const screens = [
    ['unsmoothed', each, { smoothing: 0 }],
    ['smoothed', each, {}],
    ['smoothed, outliers clipped', each, { clipOutliers: true }],
    ['smoothed, zoomed to a tenth', each, { range: [14_000, 16_500] }],
    ['smoothed, on relative time and log y', each, { x: 'relative', logY: true }],
    ['smoothed, as 4 means with deviation', grouped, {}],
    ['smoothed, as 4 medians with quartiles', grouped, { center: 'median', band: 'quartiles' }],
  ];
  for (const [name, lines, options] of screens) {
    const screen = () =>
      Promise.all(tags.map((tag) => logs.curves(lines(tag), { smoothing: 0.6, pixels: 400, ...options })));
    report({ work: `Query 12 charts of 16 runs × 25,000 points, ${name}`, ours: await time(screen, 15), atMost: 100 });
  }
  report({ work: 'Summarise those 192 series', ours: await time(() => logs.summarize(tags.flatMap(each))) });

  /** @param {(tag: string) => { tag: string } | { expression: string }} what */
  const redraw = (what) =>
    Promise.all(
      tags.map((tag) =>
        logs.curves(
          runs.map((run) => ({ run, ...what(tag) })),
          { smoothing: 0.6, pixels: 400 },
        ),
      ),
    );
  const derived = (/** @type {string} */ tag) => ({ expression: `exp("${tag}") - run("${runs[0]}", "${tag}")` });
  const start = performance.now();
  await redraw(derived);
  report({ work: 'Derive those 192 series, and query them', ours: performance.now() - start });
  const plain = await time(() => redraw((tag) => ({ tag })), 15);
  report({
    work: 'Query them again',
    ours: await time(() => redraw(derived), 15),
    peerName: 'Plain charts',
    peer: plain,
    atMost: 2,
  });
  await logs.close();

  const wide = await openLogs(generated(1, 1000, 10_000));
  const [[run], [{ tag }]] = [await wide.runs(), await wide.tags()];
  report({
    work: 'Explain a step among 1,000 tags × 10,000 points',
    ours: await time(() => wide.explain(run, tag, 5000)),
    atMost: 1000,
  });
  await wide.close();
}
