// A click takes a moment, and data may arrive between the press and the release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { event, header, value } from '../event-writer.mjs';
import { EVENTS, sweep } from './made-logs.mjs';
import { button, card, eventually, fixture, hasLines, openBytes, openViewer, scratch } from './support.mjs';

/** The files of a run that sorts first, with a tag group that does too, and a hyperparameter of its own. */
const NEWCOMER = {
  [`a/${EVENTS}`]: Buffer.concat([header(), event(0, 1, value.double('a-first-group/x', 1))]),
  'a/hparams.yaml': Buffer.from('a_setting_with_a_long_name: 1\n'),
};

const settled = (page) =>
  eventually(() => page.locator('tensor-pane').evaluate(({ session }) => session.isSettled), true);

/** Returns once the viewer has the files, and has had the time to draw them if it means to. */
async function add(page, files) {
  await openBytes(page, files);
  await settled(page);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 300))));
}

/** Clicks with a mouse that keeps still, while files arrive that move the control from under it. */
async function clickAsFilesArrive(page, control, files = NEWCOMER) {
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  const across = x + width / 2;
  const down = y + height / 2;
  await page.mouse.move(across, down);
  await page.mouse.down();
  await add(page, files);
  await page.mouse.up();
  await eventually(
    () => control.boundingBox(),
    (box) => across < box.x || across > box.x + box.width || down < box.y || down > box.y + box.height,
  );
}

const viewOf = (page) => page.locator('tensor-pane').evaluate(({ view }) => view);

async function openSweep(t, view) {
  const page = await openViewer(t, { folder: sweep(scratch(t)), view });
  await page.getByText('12 of 12 runs').last().waitFor();
  await settled(page);
  return page;
}

test('a heading of the runs table sorts, though a column arrives during the click', async (t) => {
  const page = await openSweep(t, { tab: 'runs' });
  await eventually(() => page.locator('polyline').count(), 12);
  await clickAsFilesArrive(page, button(page, 'min of val/loss'));
  assert.equal((await viewOf(page)).sortBy, 'min:val/loss');
});

test('the keyboard stays on its heading and its row when columns and rows arrive', async (t) => {
  const page = await openSweep(t, { tab: 'runs' });
  await button(page, 'min of val/loss').focus();
  await add(page, NEWCOMER);
  await button(page, 'a_setting_with_a_long_name').waitFor();
  await page.keyboard.press('Enter');
  assert.equal((await viewOf(page)).sortBy, 'min:val/loss');

  await button(page, 'Run').click();
  await page.getByRole('table').getByRole('checkbox', { name: 'lr0.01/seed0' }).focus();
  await add(page, { [`b/${EVENTS}`]: NEWCOMER[`a/${EVENTS}`] });
  await page.getByRole('table').getByRole('checkbox', { name: 'b', exact: true }).waitFor();
  await page.keyboard.press('Space');
  assert.deepEqual((await viewOf(page)).hidden, ['lr0.01/seed0']);
});

test('a tab opens, though another arrives before it during the click', async (t) => {
  const page = await openSweep(t, { tab: 'tag:val' });
  await clickAsFilesArrive(page, page.getByRole('tab', { name: 'train' }));
  assert.equal((await viewOf(page)).tab, 'tag:train');
});

test("a run's box is unticked, though another run arrives above it during the click", async (t) => {
  const page = await openSweep(t, { tab: 'tag:val' });
  await clickAsFilesArrive(page, page.getByRole('checkbox', { name: 'lr0.01/seed0' }));
  assert.deepEqual((await viewOf(page)).hidden, ['lr0.01/seed0']);
  await hasLines(card(page, 'val/loss'), 11);
});

test("a menu's item is picked, though another arrives above it during the click", async (t) => {
  const page = await openSweep(t, { tab: 'runs', metrics: [] });
  await button(page, 'Metrics').click();
  await clickAsFilesArrive(page, button(page, 'train/lr'));
  assert.deepEqual((await viewOf(page)).metrics, ['train/lr']);
});

test('a card is expanded, though another arrives before it during the click', async (t) => {
  const page = await openSweep(t, { tab: 'tag:val' });
  await hasLines(card(page, 'val/loss'), 12);
  const files = { [`a/${EVENTS}`]: Buffer.concat([header(), event(0, 1, value.double('val/accuracy', 1))]) };
  await clickAsFilesArrive(page, button(page, 'Expand val/loss'), files);
  assert.deepEqual((await viewOf(page)).charts, [{ id: 'scalar:val/loss', expanded: true }]);
});

test('taps work, and drawing goes on after them', async (t) => {
  const page = await openViewer(t, { folder: sweep(scratch(t)), view: { tab: 'tag:val' }, hasTouch: true });
  await hasLines(card(page, 'val/loss'), 12);
  await page.getByRole('checkbox', { name: 'lr0.01/seed0' }).tap();
  await page.getByRole('tab', { name: 'train' }).tap();
  await hasLines(card(page, 'train/loss'), 11);
});

test('a press that ends elsewhere does nothing, and drawing goes on', async (t) => {
  const page = await openSweep(t, { tab: 'tag:val' });
  await page.getByRole('tab', { name: 'train' }).hover();
  await page.mouse.down();
  await add(page, NEWCOMER);
  await page.mouse.move(-20, -20, { steps: 3 });
  await page.mouse.up();
  await page.getByRole('tab', { name: 'a-first-group' }).waitFor();
  assert.equal((await viewOf(page)).tab, 'tag:val');
});

test('a slider that is held redraws as it moves, also inside a label', async (t) => {
  const page = await openViewer(t, { files: fixture('vectors/samples/boosting-batch.npz') });
  const gains = () => page.getByRole('table', { name: 'Nodes' }).innerText();
  const seen = [await gains()];
  const slider = page.getByRole('slider', { name: 'L2' });
  const { x, y, width, height } = await slider.boundingBox();
  await slider.hover();
  await page.mouse.down();
  for (const share of [0.7, 0.9]) {
    await page.mouse.move(x + share * width, y + height / 2, { steps: 4 });
    seen.push(await eventually(gains, (text) => !seen.includes(text)));
  }
  await page.mouse.up();
});
