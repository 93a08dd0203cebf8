// Logged GIFs, against the frames that Pillow reads from them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { event, value } from '../event-writer.mjs';
import { log } from './made-logs.mjs';
import { button, card, eventually, fixture, openViewer, scratch, seriousFindings } from './support.mjs';

const EXPECTED = JSON.parse(readFileSync(fixture('videos/expected.json'), 'utf8'));
const gif = (name) => readFileSync(fixture(`videos/${name}.gif`));

async function openVideos(t, videos, options) {
  const dir = scratch(t);
  for (const [run, bytes] of Object.entries(videos)) log(dir, run, [event(5, 1, value.image('rollout', bytes))]);
  const page = await openViewer(t, { dir, ...options });
  const videoCard = card(page, 'rollout');
  return { page, videoCard, slider: videoCard.getByRole('slider', { name: 'Frame of rollout' }).first() };
}

const screenOf = (scope, run) => scope.locator(`canvas[aria-label^="rollout of ${run} "]`);
const pixelsOf = (screen) =>
  screen.evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return Array.from(data, (byte) => byte.toString(16).padStart(2, '0')).join('');
  });

function frameAt(name, time) {
  let end = 0;
  return (EXPECTED[name].find(({ ms }) => (end += ms) > time) ?? EXPECTED[name].at(-1)).rgba;
}

test('runs stay in step as the slider goes back and forth, and a shorter one says that it has ended', async (t) => {
  const names = Object.keys(EXPECTED);
  const { page, videoCard, slider } = await openVideos(t, Object.fromEntries(names.map((name) => [name, gif(name)])));
  await eventually(() => videoCard.locator('canvas').count(), 3);
  for (const frame of [11, 2, 3, 0, 9, 5, 4, 1, 6]) {
    await slider.fill(String(frame));
    await videoCard.getByText(`frame ${frame + 1} of 12`).waitFor();
    for (const name of names)
      assert.equal(await pixelsOf(screenOf(videoCard, name)), frameAt(name, 100 * frame), `${name} ${frame}`);
    assert.equal(await videoCard.locator('.ended').count(), frame >= 6 ? 2 : 0);
  }
  assert.deepEqual(await seriousFindings(page), []);
});

test('it plays, pauses and steps by frame, also when enlarged', async (t) => {
  const { page, videoCard, slider } = await openVideos(t, { patches: gif('patches') });
  await eventually(() => slider.inputValue(), /^[2-9]$/);
  await button(videoCard, 'Pause').click();
  await button(videoCard, 'Play').waitFor();
  const paused = await slider.inputValue();
  await page.waitForTimeout(350);
  assert.equal(await slider.inputValue(), paused);

  await slider.fill('4');
  await button(videoCard, 'Next frame').click();
  await eventually(() => pixelsOf(screenOf(videoCard, 'patches')), EXPECTED.patches[5].rgba);
  await button(videoCard, /^Zoom into/).click();
  const dialog = page.locator('tensorpane-lightbox');
  await button(dialog, 'Previous frame').click();
  await eventually(() => pixelsOf(screenOf(dialog, 'patches')), EXPECTED.patches[4].rgba);
});

test('it waits to be played for someone who prefers less motion', async (t) => {
  const { videoCard } = await openVideos(t, { patches: gif('patches') }, { reducedMotion: 'reduce' });
  await button(videoCard, 'Play').waitFor();
  assert.equal(await pixelsOf(screenOf(videoCard, 'patches')), EXPECTED.patches[0].rgba);
});

test('a GIF that is cut short or huge costs only itself', async (t) => {
  const huge = Buffer.from(gif('patches'));
  huge.writeUInt32LE(0xffffffff, 6);
  const { videoCard, slider } = await openVideos(t, {
    cut: gif('patches').subarray(0, 200),
    huge,
    whole: gif('patches'),
  });
  await videoCard
    .getByRole('figure', { name: 'cut' })
    .getByText(/cannot be played: a frame is empty/)
    .waitFor();
  // The browser refuses it too, and the later of the two says why.
  await videoCard
    .getByRole('figure', { name: 'huge' })
    .getByText(/16 million pixels|cannot decode/)
    .waitFor();
  await screenOf(videoCard, 'whole').waitFor();
  await slider.fill('11');
  await eventually(() => pixelsOf(screenOf(videoCard, 'whole')), EXPECTED.patches[11].rgba);
});
