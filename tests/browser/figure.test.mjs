// A figure for the paper.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { log, range, scalars, sweep } from './made-logs.mjs';
import { card, exportChart, hasLines, openViewer, scratch, svgTexts } from './support.mjs';

test('SVG and PNG have the title, axis labels, legend and method, on white in any theme', async (t) => {
  const page = await openViewer(t, { dir: sweep(scratch(t)), view: { groupBy: 'seed' }, colorScheme: 'dark' });
  const chart = card(page, 'val/loss');
  await hasLines(chart, 3);
  const svg = await exportChart(page, chart, 'SVG');
  assert.equal(svg.fileName, 'val_loss.svg');
  for (const text of [
    'val/loss',
    'Step',
    'loss',
    'lr0.001',
    'lr0.01',
    'lr0.1',
    'Lines: mean of 3 to 4 runs. Bands: ± standard deviation.',
  ]) {
    assert.ok(svgTexts(svg).includes(text), text);
  }
  const png = await exportChart(page, chart, 'PNG');
  // Both are drawn small, and must show the same picture.
  const { difference, inked, corner, width } = await page.evaluate(
    async (urls) => {
      const [a, b] = await Promise.all(
        urls.map(async (src) => {
          const image = Object.assign(new Image(), { src });
          await image.decode();
          const canvas = new OffscreenCanvas(180, 120).getContext('2d');
          canvas.drawImage(
            await createImageBitmap(image, { resizeWidth: 180, resizeHeight: 120, resizeQuality: 'high' }),
            0,
            0,
          );
          return Object.assign(canvas.getImageData(0, 0, 180, 120).data, { width: image.width });
        }),
      );
      const mean = (of) => b.reduce((sum, _, i) => sum + of(i), 0) / b.length;
      return {
        difference: mean((i) => Math.abs(a[i] - b[i])),
        inked: mean((i) => 255 - b[i]),
        corner: [...b.slice(0, 4)],
        width: b.width,
      };
    },
    [`data:image/svg+xml;base64,${svg.toString('base64')}`, `data:image/png;base64,${png.toString('base64')}`],
  );
  assert.ok(difference < inked / 2, `${difference} against ${inked}`);
  assert.deepEqual([corner, width], [[255, 255, 255, 255], 2160]);
});

test('CSV has every point of the selected runs, and names stay text', async (t) => {
  const [dir, tag] = [scratch(t), '@SUM(A1) <b>&'];
  for (const run of ['=cmd()', 'plain', 'hidden'])
    log(dir, run, scalars(range(5000), { [tag]: (step) => step / 3, other: Number }));
  const page = await openViewer(t, { dir, view: { hidden: ['hidden'], zoom: [10, 20], smoothing: 0.9 } });
  await hasLines(card(page, tag), 2);
  const rows = String(await exportChart(page, card(page, tag), 'CSV'))
    .trimEnd()
    .split('\n');
  const wanted = ["'=cmd()", 'plain'].flatMap((run) =>
    range(5000, (step) => `${run},'${tag},${step},${1.7e9 + 2 * step},${step / 3},false`),
  );
  assert.deepEqual(rows.sort(), ['run,tag,step,wall_time,value,superseded', ...wanted].sort());
  const svg = String(await exportChart(page, card(page, tag), 'SVG'));
  const parsed = await page.evaluate(
    (svg) =>
      new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('svg > title, parsererror').textContent,
    svg,
  );
  assert.equal(parsed, tag);
});
