// Seeds are shown before they are averaged, and nothing else is averaged with them.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanRl } from '../api/run-names-support.mjs';
import { log, range, scalars } from './made-logs.mjs';
import { viewOf } from './run-gestures.mjs';
import { button, card, eventually, hasLines, openViewer, scratch, seriousFindings } from './support.mjs';

/** `runs` are pairs of a name and its hyperparameters, if any. */
function openRuns(t, runs, options) {
  const dir = scratch(t);
  for (const [i, [name, hparams]] of runs.entries()) {
    log(dir, name, scalars(range(10), { return: () => i }));
    if (hparams) writeFileSync(join(dir, name, 'config.json'), JSON.stringify(hparams));
  }
  return openViewer(t, { dir, ...options });
}

const preview = (page) => page.getByRole('region', { name: 'Groups of seeds' });
const summaries = async (page) =>
  (await preview(page).locator('summary').allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());
const grouping = (page) => page.getByRole('combobox', { name: 'Grouping' });

test("CleanRL's groups are listed with their members, and apply only when accepted", async (t) => {
  const page = await openRuns(t, [...cleanRl, ['baseline']]);
  await hasLines(card(page, 'return'), 61);
  await button(page, 'Average seeds into 12 groups').click();
  await preview(page).getByText('12 groups; 1 run stays alone').waitFor();
  const shown = await summaries(page);
  assert.deepEqual(
    [shown[0], shown.at(-1)],
    ['CartPole-v1__ddpg 5 runs · seeds 1, 2, 3, 4, 5', 'baseline No seed in the name or the hyperparameters'],
  );
  await preview(page).locator('summary').first().click();
  await eventually(
    () => preview(page).getByRole('listitem').allTextContents(),
    cleanRl.slice(0, 5).map(([name]) => name),
  );
  assert.deepEqual(await seriousFindings(page), []);
  await button(page, 'Cancel').click();
  await eventually(() => grouping(page).inputValue(), 'none');
  await hasLines(card(page, 'return'), 61);

  await button(page, 'Average seeds into 12 groups').press('Enter');
  await eventually(() => button(page, 'Apply').evaluate((apply) => apply.matches(':focus')), true);
  await page.keyboard.press('Enter');
  await hasLines(card(page, 'return'), 13);
  await button(page, 'Show only CartPole-v1__sac').waitFor();
});

test('the Grouping list shows the groups first too, and why runs stay alone', async (t) => {
  const lookAlikes = ['batch/32', 'batch/64', 'vit_s16', 'vit_s32'].map((name) => [name]);
  const seeds = range(3, (seed) => [`a/seed${seed}`, { seed, lr: seed === 2 ? 0.5 : 0.1 }]);
  const page = await openRuns(t, [...lookAlikes, ...seeds]);
  await hasLines(card(page, 'return'), 7);
  assert.equal(await button(page, /^Average seeds/).count(), 0);
  await grouping(page).selectOption('seed');
  await eventually(
    () => summaries(page),
    [
      'a lr=0.1 2 runs · seeds 0, 1',
      '4 runs No seed in the name or the hyperparameters',
      'a/seed2 Runs of like names differ in lr',
    ],
  );
  assert.equal((await viewOf(page)).groupBy, 'none');
  await button(page, 'Apply').click();
  await hasLines(card(page, 'return'), 6);
});

test("a report's groups hold, although its runs alone would not be grouped", async (t) => {
  const seedGroups = [
    ['net/2', 'net'],
    ['net/4', 'net'],
  ];
  const page = await openRuns(t, [['net/2'], ['net/4']], { view: { groupBy: 'seed', seedGroups } });
  await hasLines(card(page, 'return'), 1);
});

test('a filter takes values as Python writes them, and says when it cannot', async (t) => {
  const runs = range(4, (i) => [`r${i}`, { amp: i === 0, lr: 10 ** -(i + 1) }]);
  const conditions = [
    { key: 'amp', op: '=', value: '' },
    { key: 'lr', op: '≥', value: '' },
  ];
  const page = await openRuns(t, runs, { view: { conditions } });
  const chart = card(page, 'return');
  await page.getByLabel('Value of amp').fill('True');
  await hasLines(chart, 1);
  await page.getByLabel('Value of amp').fill(' FALSE');
  await hasLines(chart, 3);
  await page.getByLabel('Value of lr').fill('0,001');
  await hasLines(chart, 2);
  await page.getByLabel('Value of lr').fill('1,000');
  await page.getByText('Type a number').waitFor();
});
