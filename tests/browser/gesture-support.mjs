// Real mouse and finger paths over a chart. Places are shares of the plot's width and height, from its top left.
import { eventually } from './support.mjs';

/** Gives a function from shares to the page's pixels. */
export async function placesOn(chart) {
  const { x, y, width, height } = await chart.locator('.u-over').boundingBox();
  return ([across, down]) => ({ x: x + across * width, y: y + down * height });
}

/** Presses at the first place, and moves through the others without letting go. */
export async function hold(page, chart, [start, ...path], steps = 4) {
  const place = await placesOn(chart);
  await page.mouse.move(place(start).x, place(start).y);
  await page.mouse.down();
  for (const { x, y } of path.map(place)) await page.mouse.move(x, y, { steps });
}

export async function drag(page, chart, path, steps) {
  await hold(page, chart, path, steps);
  await page.mouse.up();
}

/** Fingers on a chart. Each of `from` and `to` has a place for every finger. */
export async function fingersOn(page, chart) {
  const session = await page.context().newCDPSession(page);
  const send = (type, points, timestamp) =>
    session.send('Input.dispatchTouchEvent', {
      type,
      timestamp,
      touchPoints: points.map((point, id) => ({ ...point, id })),
    });
  // Events carry their own times, so that the machine's speed does not decide what is a double tap.
  let clock = 0;
  const later = (seconds) => (clock = Math.max(clock + seconds, seconds >= 1 ? Date.now() / 1000 : 0));
  return {
    async swipe(from, to, steps = 8) {
      const place = await placesOn(chart);
      const at = (share) => from.map((start, i) => place(start.map((value, j) => value + (to[i][j] - value) * share)));
      await send('touchStart', at(0), later(1));
      for (let step = 1; step <= steps; step++) await send('touchMove', at(step / steps), later(0.05));
      // After a rest there is no fling.
      await send('touchEnd', [], later(0.5));
    },
    async tap(where, times = 1) {
      const place = await placesOn(chart);
      for (let tap = 0; tap < times; tap++) {
        await send('touchStart', [place(where)], later(tap === 0 ? 1 : 0.1));
        await send('touchEnd', [], later(0.05));
      }
    },
  };
}

/** The x range, and the first chart's y limits. */
export const zoomOf = (page) =>
  page.locator('tensor-pane').evaluate(({ view: { zoom, charts } }) => {
    const { yMin = null, yMax = null } = charts[0] ?? {};
    return { x: zoom, y: yMin === null && yMax === null ? null : [yMin, yMax] };
  });

const isNear = (actual, wanted) =>
  wanted === null
    ? actual === null
    : actual !== null && wanted.every((end, i) => Math.abs(actual[i] - end) <= 0.02 * (wanted[1] - wanted[0]));

/** Waits until each range is right to within a few pixels. One that is left out must not be zoomed. */
export const zoomsTo = (page, { x = null, y = null }) =>
  eventually(
    () => zoomOf(page),
    (zoom) => isNear(zoom.x, x) && isNear(zoom.y, y),
  );
