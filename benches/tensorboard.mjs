// Waiting for TensorBoard's server and page.

/** @param {number[]} png Runs in the page. */
async function hasColor(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(image.width, image.height).getContext('2d')
  );
  canvas.drawImage(image, 0, 0);
  // The middle of the plot, away from its buttons and labels.
  const { data } = canvas.getImageData(image.width / 4, 0, image.width / 2, image.height * 0.8);
  return data.some((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 60);
}

/**
 * Resolves once the server lists this many runs.
 * @param {string} url
 * @param {number} runs
 */
export async function tensorBoardHasRuns(url, runs) {
  const loaded = async () =>
    Object.keys((await (await fetch(`${url}data/plugin/timeseries/tags`)).json()).scalars.runTagInfo).length;
  while ((await loaded()) < runs) await new Promise((resolve) => setTimeout(resolve, 250));
}

/**
 * Its lines are drawn by a worker. Gives the time of asking for the first picture in which the first chart has them.
 * Of more than 500 runs it selects none, so its first screen is then empty charts.
 * @param {import('playwright-core').Page} page
 */
export async function untilTensorBoardDraws(page, runs = 1) {
  await page.locator('scalar-card line-chart').first().waitFor();
  await page.locator('scalar-card mat-spinner').first().waitFor({ state: 'detached' });
  if (runs > 500) return performance.now();
  const clip = (await page.locator('scalar-card line-chart').first().boundingBox()) ?? undefined;
  for (const deadline = performance.now() + 60_000; performance.now() < deadline;) {
    const asked = performance.now();
    if (await page.evaluate(hasColor, [...(await page.screenshot({ clip }))])) return asked;
  }
  throw new Error('TensorBoard drew no lines');
}
