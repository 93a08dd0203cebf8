// A site shows exactly what its logs show, from any host or folder, and fetches only what is asked for.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { embeddedIn, fixture, logsOf, rowsIn, sorted, tensorpane } from './cli-support.mjs';
import { curve, event, EVENTS, folderOf, header, open, points, range, restart, value, write } from './logs-support.mjs';
import { askerOf, assertSame, filesOf, logged, noisy, publish } from './site-support.mjs';
import { problemsOf } from './tables-support.mjs';
import { HOSTS, ranged, scriptedHost, sendFile, serve } from './urls-support.mjs';

const steps = (from, to, by = 1) => range((to - from) / by, (i) => [from + i * by, Math.sin(from + i)]);

/** Logs of every kind, with restarts, repeats, damage and attachments. */
function everyKind(t) {
  const image = (step, byte) => event(step, 5, value.image('picture', Buffer.alloc(50, byte)));
  const training = (time) => [points('loss', steps(0, 20), time), points('epoch', steps(0, 4), time)];
  const folder = folderOf(t, {
    // Three trainings, of which the second was resumed.
    repeats: [
      ...training(1000),
      image(0, 1),
      image(1, 2),
      ...training(2000),
      restart(10, 2500),
      points('loss', steps(10, 30), 2500),
      ...training(3000),
      image(0, 3),
      image(1, 4),
    ],
    'side by side': points('loss', steps(0, 40, 2)),
  });
  write(folder, `side by side/${EVENTS}b`, header(), points('loss', steps(1, 41, 2)));
  const copies = [
    'kinds/notes-and-labels',
    'cases/restarts',
    'cases/hparams',
    'cases/drawing/empty-run',
    'formats/npz',
  ];
  const ofCorpus = [
    'pytorch',
    'tf2-summary',
    'lightning',
    'keras-csv',
    'damage-payload',
    'edge-nonfinite',
    'edge-tags',
  ];
  for (const path of [...copies, 'formats/pipeline', ...ofCorpus.map((name) => `corpus/logs/${name}`)]) {
    cpSync(fixture(path), join(folder, path), { recursive: true, filter: (name) => !name.endsWith('expected.json') });
  }
  return folder;
}

test('a site answers every query as its logs do, and so does a report of it', async (t) => {
  const folder = everyKind(t);
  const site = await publish(t, folder);
  const logs = await open(t, folder);
  const { runs } = await askerOf(logs)({ type: 'catalog' });
  assert.equal(runs.find(({ name }) => name === 'repeats').repeats, 3);
  const { url } = await serve(t, filesOf(site, 'some/where/'));
  const compared = await assertSame(await open(t, `${url}some/where/`), logs);
  assert.equal(compared.size, 13);

  const reports = [];
  for (const source of [site, folder]) {
    const path = join(folderOf(t), 'report.html');
    const { code, stderr } = await tensorpane('report', source, '-o', path);
    assert.equal(code, 0, stderr);
    reports.push(await open(t, embeddedIn(readFileSync(path, 'utf8'))));
  }
  await assertSame(...reports);
});

test('it opens from any host, from disk, from its files, and beside other logs', async (t) => {
  const folder = folderOf(t, { a: [curve('loss', [3, 2]), event(0, 1, value.image('big', Buffer.alloc(300_000, 7)))] });
  write(folder, `b/${EVENTS}`, header(), event(0, 1, value.image('big', Buffer.alloc(100_000, 8))));
  const logs = await open(t, folder);
  for (const flags of [[], ['--copy-logs']]) {
    const site = await publish(t, folder, { flags });
    const files = filesOf(site);
    assert.equal(JSON.parse(files['manifest.json']).version, flags.length > 0 ? 1 : 2);
    const hosts =
      flags.length > 0 ? [ranged] : Object.values(HOSTS).filter((host) => host !== HOSTS['drops long downloads']);
    const sources = [site, Object.entries(files).map(([path, bytes]) => ({ path, bytes }))];
    for (const host of hosts) sources.push((await serve(t, files, host)).url);
    for (const source of sources) {
      const opened = await open(t, source);
      await assertSame(opened, logs);
      assert.deepEqual(await opened.problems(), []);
    }

    const mixed = await open(t, folderOf(t, { a: curve('loss', [5, 6]) }));
    await mixed.add(site);
    assert.deepEqual(await mixed.runs(), ['a', 'site/a', 'site/b']);
    const { curves } = await mixed.curves([{ runs: ['a', 'site/a'], tag: 'loss' }]);
    assert.deepEqual([...curves[0].y], [4, 4]);
    assert.deepEqual(await mixed.image('site/b', 'big', 0), new Uint8Array(100_000).fill(8));
    await mixed.remove('site');
    assert.deepEqual(await mixed.runs(), ['a']);
    assert.deepEqual(await (await open(t, join(site, '..'))).runs(), ['site/a', 'site/b']);
  }
});

test('a stored site of version 2 opens whole', async (t) => {
  const site = await open(t, fixture('manifests/version-2/site'));
  const request = {
    type: 'curves',
    lines: [{ run: 'long.csv.gz', tag: 'loss' }],
    options: FIRST_SCREEN,
    sketch: PICTURE,
  };
  const { sketch, curves } = await askerOf(site)(request);
  assert.ok(sketch && Math.abs(Math.max(...curves[0].raw) - 99) < 0.1);
  // It has the tags of its graph and its embedding, and never had their data.
  const had = (path) => !/-graph$|-embeddings$|\/00000\//.test(path);
  await assertSame(site, await open(t, fixture('manifests/version-2/logs')), had);
});

const FIRST_SCREEN = { x: 'step', smoothing: 'auto', superseded: true, pixels: 400 };
const PICTURE = { columns: 400, rows: 300 };

/** A host that notes what is fetched. `files` may be changed. */
async function hostOf(t, files) {
  const host = await scriptedHost(t, (request, response) => {
    const bytes = files[request.url.slice(1)];
    if (bytes) sendFile(request, response, bytes);
    else response.writeHead(404).end();
  });
  return { ...host, fetched: () => host.requests.splice(0).map(({ url }) => url.split('/')[1]) };
}

test('a first screen comes from the overview, and all else from the points', async (t) => {
  const values = { a: noisy(1, 9000), b: noisy(2, 9000), short: noisy(3, 2000) };
  const folder = folderOf(
    t,
    Object.fromEntries(Object.entries(values).map(([run, own]) => [run, logged(own, 'loss', 'other')])),
  );
  write(folder, `a/${EVENTS}b`, header(), event(0, 1, value.image('picture', Buffer.alloc(9))));
  cpSync(fixture('formats/npz'), folder, { recursive: true });
  const host = await hostOf(t, filesOf(await publish(t, folder)));
  const [ask, askLogs] = [await open(t, host.url), await open(t, folder)].map(askerOf);
  assert.deepEqual(host.fetched(), ['manifest.json', 'data']);

  const linesOf = (...runs) => runs.map((run) => ({ run, tag: 'loss' }));
  const lines = linesOf('a', 'b', 'short');
  for (const chosen of [lines, linesOf('b')]) {
    const request = { type: 'curves', lines: chosen, options: FIRST_SCREEN, sketch: PICTURE };
    const { sketch, curves, ...ranges } = await ask(request);
    const { curves: exact, ...exactRanges } = await askLogs({
      ...request,
      options: { ...FIRST_SCREEN, pixels: undefined },
    });
    assert.deepEqual(ranges, exactRanges);
    const pixel = (ranges.yRange[1] - ranges.yRange[0]) / PICTURE.rows;
    for (const [i, { x, y, raw, counts }] of curves.entries()) {
      assert.deepEqual(counts, exact[i].counts);
      assert.ok(Math.abs(Math.max(...raw) - values[chosen[i].run][1234]) < pixel / 4, 'the spike shows');
      const near = (at) =>
        range(2 * Math.ceil(sketch.xSlack) + 1, (k) => Math.round(at) - Math.ceil(sketch.xSlack) + k);
      const isTrue = (at, k) =>
        near(at).some(
          (step) => Math.abs(exact[i].y[step] - y[k]) < pixel / 4 && Math.abs(exact[i].raw[step] - raw[k]) < pixel / 4,
        );
      assert.ok(x.every(isTrue));
    }
  }
  assert.deepEqual(await ask({ type: 'summarize', lines }), await askLogs({ type: 'summarize', lines }));
  assert.ok(host.fetched().every((name) => name === 'data'));

  const others = [
    { lines, options: FIRST_SCREEN },
    { lines, options: { ...FIRST_SCREEN, range: [1200, 1300] }, sketch: PICTURE },
    { lines, options: { ...FIRST_SCREEN, smoothing: 0.5 }, sketch: PICTURE },
    { lines, options: { ...FIRST_SCREEN, pixels: 3000 }, sketch: PICTURE },
    { lines, options: FIRST_SCREEN, sketch: { ...PICTURE, yMax: 1 } },
    // Alone, the short run is smoothed less.
    { lines: linesOf('short'), options: FIRST_SCREEN, sketch: PICTURE },
    { lines: [{ runs: ['a', 'b'], tag: 'loss' }], options: FIRST_SCREEN, sketch: PICTURE },
  ];
  for (const request of others) {
    assert.deepEqual(await ask({ type: 'curves', ...request }), await askLogs({ type: 'curves', ...request }));
  }
  assert.deepEqual(host.fetched(), ['scalars']);
});

test('its Parquet files are one table of every point, and no file is large', async (t) => {
  const folder = folderOf(t);
  write(folder, 'long.csv', Buffer.from(`step,a\n${range(600_000, (i) => `${i},${i % 7}\n`).join('')}`));
  write(folder, 'epochs.csv', Buffer.from('step,b\n0.5,1\n1.5,2\n'));
  const array = Buffer.concat([readFileSync(fixture('formats/npy/c-order.npy')), Buffer.alloc(17 << 20, 'abc')]);
  write(folder, 'large.npy', array);
  const site = await publish(t, folder);
  const files = filesOf(site);
  assert.ok(Object.values(files).every(({ length }) => length <= 16 << 20));

  const tables = Object.keys(files).filter((path) => path.endsWith('.parquet'));
  const footers = tables.map((path) => parquetMetadata(new Uint8Array(files[path]).buffer));
  assert.deepEqual(footers.map((footer) => Number(footer.num_rows)).sort(), [2, 524_288, 75_712]);
  for (const { schema } of footers) assert.deepEqual(schema, footers[0].schema);

  // So little memory that the long series must go again for the short one.
  const logs = await open(t, (await serve(t, files, HOSTS['ignores Range'])).url);
  const { steps, values } = await logs.scalars('long.csv', 'a');
  assert.ok(steps.length === 600_000 && steps.every((step, i) => step === i && values[i] === i % 7));
  assert.ok(array.equals(await askerOf(logs)({ type: 'attachment', path: 'large.npy' })));
});

test("another reader finds a site's points in its Parquet files", async (t) => {
  const files = filesOf(await publish(t, logsOf('keras')));
  const rows = [];
  for (const path of Object.keys(files).filter((path) => path.startsWith('scalars/'))) {
    rows.push(...(await parquetReadObjects({ file: new Uint8Array(files[path]).buffer })));
  }
  const plain = rows.map(({ run, tag, step, wall_time, value }) => ({
    run,
    tag,
    step: Number(step),
    wall_time,
    value,
  }));
  assert.deepEqual(sorted(plain), await rowsIn(await open(t, logsOf('keras'))));
});

test('series that do not fit in memory together are fetched again in turn', async (t) => {
  const tags = range(6, (i) => `tag${i}`);
  const folder = folderOf(t, { a: logged(noisy(1, 20_000), ...tags) });
  const site = await open(t, await publish(t, folder), { memoryLimit: 1 << 20 });
  const logs = await open(t, folder);
  for (const tag of [...tags, ...tags]) assert.deepEqual(await site.scalars('a', tag), await logs.scalars('a', tag));
});

test('a site that is published again while it is open goes on with the new version', async (t) => {
  const contents = (...numbers) => [curve('loss', numbers), event(0, 1, value.image('picture', Buffer.from(numbers)))];
  const folder = folderOf(t, { a: contents(1, 2), gone: curve('loss', [9]) });
  const site = await publish(t, folder);
  const files = filesOf(site);
  const { url } = await hostOf(t, files);
  const [charts, pictures, uploading] = [await open(t, url), await open(t, url), await open(t, url)];
  await pictures.images('a', 'picture');

  rmSync(join(folder, 'gone'), { recursive: true });
  write(folder, `a/${EVENTS}`, header(), ...contents(1, 2, 3));
  const fresh = filesOf(await publish(t, folder, { site }));
  assert.deepEqual(
    Object.keys(fresh).sort(),
    [...JSON.parse(fresh['manifest.json']).files.map(({ path }) => path), 'index.html', 'manifest.json'].sort(),
  );

  // The manifest has arrived before its files.
  files['manifest.json'] = fresh['manifest.json'];
  await uploading.refresh();
  assert.match((await problemsOf(uploading)).join(), /^error manifest.json: data\/\w+.bin: .*404/);
  assert.deepEqual([...(await uploading.scalars('gone', 'loss')).values], [9]);

  for (const path of Object.keys(files)) delete files[path];
  Object.assign(files, fresh);
  assert.deepEqual([...(await charts.scalars('a', 'loss')).values], [1, 2, 3]);
  assert.deepEqual([...(await pictures.image('a', 'picture', 0))], [1, 2, 3]);
  await uploading.refresh();
  for (const logs of [charts, pictures, uploading])
    assert.deepEqual([await logs.runs(), await logs.problems()], [['a'], []]);
});

test('a file that is missing or is another fails its own queries, by its name', async (t) => {
  const folder = folderOf(t, { a: [curve('loss', [1]), event(0, 1, value.image('picture', Buffer.of(7)))] });
  const site = await publish(t, folder);
  const table = `scalars/${readdirSync(join(site, 'scalars'))[0]}`;
  const files = filesOf(site);
  const bytes = files[table];
  const logs = await open(t, (await hostOf(t, files)).url);
  for (const [instead, cause] of [
    [undefined, '404'],
    [Buffer.from('<!doctype html>'), 'not the file that the site was written with'],
  ]) {
    files[table] = instead;
    await assert.rejects(logs.scalars('a', 'loss'), { message: new RegExp(`${table}: .*${cause}`) });
    assert.deepEqual([...(await logs.image('a', 'picture', 0))], [7]);
  }
  files[table] = bytes;
  assert.deepEqual([...(await logs.scalars('a', 'loss')).values], [1]);
  assert.match((await problemsOf(await open(t, join(site, 'manifest.json')))).join(), /open the site's whole folder/);
});

test('either version replaces the other, and leaves what is not its own', async (t) => {
  const folder = folderOf(t, { a: curve('loss', [1]) });
  write(folder, 'private-notes.txt', Buffer.from('hello'));
  // Among the logs, so that no run may take the site before it for logs.
  const site = await publish(t, folder, { site: join(folder, 'public'), flags: ['--copy-logs'] });
  writeFileSync(join(site, 'CNAME'), 'example.org');
  for (const flags of [[], [], ['--copy-logs']]) {
    await publish(t, folder, { site, flags });
    const data = flags.length > 0 ? ['logs'] : ['data', 'scalars'];
    assert.deepEqual(readdirSync(site).sort(), ['CNAME', 'index.html', 'manifest.json', ...data].sort());
    const logs = await open(t, (await serve(t, filesOf(site))).url);
    assert.deepEqual([await logs.runs(), await logs.problems()], [['a'], []]);
  }
});
