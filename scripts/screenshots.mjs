// node scripts/screenshots.mjs: retakes the pictures in docs/images.
import { join } from 'node:path';
import { root } from './shell.mjs';

await import('./build.mjs');
const { withPage } = await import('../benches/viewer.mjs');

const promoted = ['client_work/train', 'client_work/eval/current_round_metrics'];
const metric = (/** @type {string} */ name) => `scalar:model_metrics/${name}`;
const pins = ['loss', 'sparse_categorical_accuracy']
  .flatMap((name) => [metric(name), `scalar:client_work/eval/total_rounds_metrics/${name}`])
  .toSorted()
  .reverse();

/** @type {[name: string, logs: string, view: object, colorScheme: 'light' | 'dark'][]} */
const scenes = [
  ['viewer', 'tff-fedavg', { promoted, pins, groupBy: 'seed', size: 'large' }, 'light'],
  ['runs-table', 'tff-fedavg', { tab: 'runs', groupBy: 'seed', sortBy: `min:${promoted[1]}/loss` }, 'light'],
  ['graph', '../../graphs/logs/torch', { tab: 'graph', panels: { graph: { open: '2,5,6', selected: 11 } } }, 'light'],
  ['projector', '../../../../demo/network', { tab: 'projector', panels: { projector: { selected: 3 } } }, 'light'],
  ['kinds', 'pytorch', { search: 'Fit/|is_three|input|auto_bins|note' }, 'dark'],
];

for (const [name, logs, view, colorScheme] of scenes) {
  await withPage(async (page, start) => {
    const url = await start(process.execPath, [
      join(root, 'dist/cli.js'),
      join(root, 'tests/fixtures/corpus/logs', logs),
      '--port',
      '0',
      '--no-open',
    ]);
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({
      width: 1400,
      height: { viewer: 880, kinds: 740, graph: 800, projector: 800 }[name] ?? 450,
    });
    await page.goto(`${url}#view=${encodeURIComponent(JSON.stringify(view))}`);
    await page.getByRole('tab').first().waitFor();
    await page.waitForTimeout(3000);
    if (name === 'viewer')
      await page
        .locator('.u-over')
        .nth(1)
        .hover({ position: { x: 160, y: 40 } });
    await page.waitForTimeout(200);
    await page.screenshot({ path: join(root, 'docs/images', `${name}.png`) });
  });
}
