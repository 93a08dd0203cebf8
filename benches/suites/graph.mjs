// A graph of 20,000 nodes, from the click on its tab until it is drawn, in a page that holds the logs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/shell.mjs';
import { chain, graphLog } from '../../tests/graph-writer.mjs';
import { cached } from '../logs.mjs';
import { median } from '../measure.mjs';
import { withPage } from '../viewer.mjs';

const NODES = 20_000;

/** @type {Record<string, (index: number) => string>} */
const NAMINGS = {
  nested: (i) => `Net/Block[${Math.floor(i / 400)}]/Layer[${Math.floor(i / 20) % 20}]/${i}`,
  flat: (i) => `n${i}`,
};

/** @param {string} folder */
function open(folder) {
  return withPage(async (page) => {
    await page.goto(
      `${pathToFileURL(join(root, 'dist/tensorpane.html'))}#view=${encodeURIComponent('{"tab":"runs"}')}`,
    );
    await page.locator('#folder').setInputFiles(folder);
    await page.waitForTimeout(1500);
    await page.evaluate('longTasks.length = 0');
    const start = performance.now();
    await page.getByRole('tab', { name: 'Graph' }).click();
    await page.locator('tensorpane-graph').evaluate(async ({ shadowRoot }) => {
      while (!shadowRoot?.querySelector('.box')) await new Promise(requestAnimationFrame);
    });
    const ms = performance.now() - start;
    return { ms, longest: Number(await page.evaluate('Math.max(0, ...longTasks)')) };
  });
}

/** @param {import('../measure.mjs').Report} report */
export default async function (report) {
  for (const [name, nameOf] of Object.entries(NAMINGS)) {
    const write = (/** @type {string} */ folder) =>
      writeFileSync(join(folder, 'events.out.tfevents.1'), graphLog(chain(NODES, nameOf)));
    const folder = cached(`graph-${name}`, write);
    const opens = [await open(folder), await open(folder), await open(folder)];
    report({ work: `A ${name} graph of 20,000 nodes: opening`, ours: median(opens.map(({ ms }) => ms)), atMost: 1000 });
    report({
      work: 'Its longest task of over 50 ms',
      ours: Math.max(...opens.map(({ longest }) => longest)),
      atMost: 100,
    });
  }
}
