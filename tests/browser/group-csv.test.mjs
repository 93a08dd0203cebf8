import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { log, scalars } from './made-logs.mjs';
import { button, card, downloaded, exportChart, fixture, hasLines, openViewer, scratch } from './support.mjs';

const { runs, columns } = JSON.parse(readFileSync(fixture('groups/irregular.json'), 'utf8'));

async function groupedChart(t, view) {
  const dir = scratch(t);
  for (const [i, { steps, values }] of runs.entries())
    log(dir, `=1+1/${i}`, scalars(steps, { loss: (step) => values[steps.indexOf(step)] }));
  const page = await openViewer(t, { dir, view: { groupBy: 'folder', ...view } });
  await hasLines(card(page, 'loss'), 1);
  return [page, card(page, 'loss')];
}

function agreesWithNumPy(csv, header) {
  const [names, ...rows] = String(csv)
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  assert.deepEqual([names.join(), rows.length], [header, columns.step.length]);
  for (const [i, [group, tag, ...cells]] of rows.entries()) {
    assert.deepEqual([group, tag], ["'=1+1", 'loss']);
    for (const [j, name] of names.slice(2).entries()) {
      const wanted = name === 'smoothing' ? 0.6 : columns[name][i];
      assert.ok(Math.abs(parseFloat(cells[j]) - wanted) < 1e-12, `${name} of row ${i} is ${cells[j]}, not ${wanted}`);
    }
  }
}

test("a grouped chart's CSV has the mean and band at every step, plain and as smoothed, whatever the zoom", async (t) => {
  const [page, chart] = await groupedChart(t, { smoothing: 0.6, zoom: [10, 30] });
  const values = ['mean', 'mean_minus_std', 'mean_plus_std'];
  const header = ['group,tag,step,runs', ...values, 'smoothing', ...values.map((name) => `smoothed_${name}`)];
  agreesWithNumPy(await exportChart(page, chart, 'CSV'), header.join());

  await button(chart, /^Options for/).click();
  const points = String(await downloaded(page, () => button(chart, /^Download each run/).click()));
  assert.match(points, /^run,tag,step,wall_time,value,superseded\n/);
  assert.equal(points.trim().split('\n').length, 1 + runs.flatMap(({ steps }) => steps).length);
});

test('its columns follow the chosen centre and band', async (t) => {
  const [page, chart] = await groupedChart(t, { smoothing: 0, center: 'median', band: 'quartiles', logY: true });
  agreesWithNumPy(await exportChart(page, chart, 'CSV'), 'group,tag,step,runs,median,lower_quartile,upper_quartile');
});
