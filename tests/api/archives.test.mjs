// Zip archives and gzipped files.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { constants, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { contents, corpus, curve, EVENTS, folderOf, header, open, range, write } from './logs-support.mjs';
import { fixture, load } from './tables-support.mjs';

const TABLE = Buffer.from('step,a\n1,5\n');
const POINTS = { a: [[1, 5]] };
const RUN = Buffer.concat([header(), curve('a', [5])]);
const ROWS = Buffer.from(`step,a\n${range(50_000, (i) => `${i},${i / 4}\n`).join('')}`);
const zip = (files, options) => ({ path: 'logs.zip', bytes: zipSync(files, options) });

const FOLDERS = {
  'lightning-csv': 'lightning-csv',
  'edge-resumed': 'edge-resumed',
  zip64: 'edge-resumed',
  streamed: 'keras-csv',
};

for (const [name, folder] of Object.entries(FOLDERS)) {
  test(`${name}.zip equals the folder that was zipped`, async (t) => {
    const [zipped, plain] = [await open(t, fixture(`archives/${name}.zip`)), await open(t, corpus(`logs/${folder}`))];
    assert.notDeepEqual(await zipped.runs(), []);
    assert.deepEqual(await contents(zipped), await contents(plain));
  });
}

test('images are read on demand from a zip and a gzip file', async (t) => {
  const folder = corpus('logs/tf2-summary');
  const name = readdirSync(folder, { recursive: true }).find((path) => path.includes('tfevents'));
  const bytes = readFileSync(`${folder}/${name}`);
  const firstImage = async (source) => {
    const logs = await open(t, source);
    return logs.image((await logs.runs())[0], (await logs.tags()).find(({ kind }) => kind === 'image').tag, 0, 0);
  };
  const expected = await firstImage(folder);
  assert.deepEqual(await firstImage(zip({ [name]: bytes })), expected);
  assert.deepEqual(await firstImage(zip({ [name]: bytes }, { level: 0 })), expected);
  assert.deepEqual(await firstImage({ path: `${name}.gz`, bytes: gzipSync(bytes) }), expected);
});

test('paths from Windows, other scripts, and gzipped files inside a zip', async () => {
  const files = {
    'win\\t.csv': TABLE,
    '実験/t.csv': TABLE,
    't.csv.gz': gzipSync(TABLE),
    'inner.zip': zipSync({ 't.csv': TABLE }),
  };
  assert.deepEqual(await load(zip(files)), {
    runs: { 'win/t.csv': POINTS, '実験/t.csv': POINTS, 't.csv.gz': POINTS },
    problems: ['skipped inner.zip: it is an archive inside an archive; unpack it first'],
  });
});

test('in a folder, an archive counts only if it has event files', async (t) => {
  const folder = folderOf(t);
  write(folder, 'old.zip', zipSync({ [`old/seed1/${EVENTS}`]: RUN }));
  write(folder, 'data.zip', zipSync({ 't.csv': TABLE }));
  write(folder, `new/${EVENTS}.gz`, gzipSync(RUN));
  assert.deepEqual(await load(folder), {
    runs: { 'old/seed1': { a: [[0, 5]] }, new: { a: [[0, 5]] } },
    problems: ['skipped data.zip: an archive with no event file; open it by itself to look inside'],
  });
});

test('an entry that cannot be unpacked says why, and the others are read', async () => {
  const { runs, problems } = await load(fixture('archives/methods.zip'));
  assert.deepEqual(Object.keys(runs), ['stored.csv']);
  assert.deepEqual(problems, ['error bzip2.csv: this zip entry uses compression method 12; unpack the archive first']);
  assert.match((await load(fixture('archives/encrypted.zip'))).problems.join(), /^error training.csv: .* is encrypted/);
});

test('archives that hold no logs say what they are', async () => {
  const problem = async (source) => (await load(source)).problems.join();
  assert.match(await problem(zip({})), /^error logs.zip: the archive is empty$/);
  assert.match(await problem(zip({ 'xl/workbook.xml': TABLE })), /^error logs.zip: it is a workbook; save it as CSV$/);
  const cut = zipSync({ 't.csv': TABLE }).subarray(0, -30);
  assert.match(await problem({ path: 'logs.zip', bytes: cut }), /^error logs.zip: .* damaged or cut short$/);
});

test("a zip entry's checksum is verified before its numbers are shown", async () => {
  for (const table of [TABLE, ROWS]) {
    const bytes = Buffer.from(zipSync({ 'bad.csv': table, 'good.csv': TABLE }));
    bytes[bytes.indexOf('PK\x01\x02', 0, 'latin1') + 16] ^= 1;
    const { runs, problems } = await load({ path: 'logs.zip', bytes });
    assert.deepEqual(runs, { 'good.csv': POINTS });
    assert.deepEqual(problems, ['error bad.csv: the compressed data is damaged or cut short']);
  }
});

test('so is that of a small entry whose damaged size says that it is large', async () => {
  const bytes = Buffer.from(zipSync({ 't.csv': TABLE }));
  bytes.writeUInt32LE(9 << 20, bytes.indexOf('PK\x01\x02') + 24);
  const problems = ['error t.csv: the compressed data is damaged or cut short'];
  assert.deepEqual(await load({ path: 'logs.zip', bytes }), { runs: {}, problems });
});

test('a damaged directory does not hide an entry', async () => {
  const intact = zipSync({ '.DS_Store': TABLE, [EVENTS]: RUN });
  const [first, second] = ['indexOf', 'lastIndexOf'].map((find) => Buffer.from(intact)[find]('PK\x01\x02'));
  // A comment that covers the next entry, and a size of zero.
  for (const [at, value] of [
    [first + 32, 46 + EVENTS.length],
    [second + 24, 0],
  ]) {
    const bytes = Buffer.from(intact);
    bytes.writeUInt16LE(value, at);
    assert.match((await load({ path: 'logs.zip', bytes })).problems.join(), /^error logs.zip: .* damaged/);
  }
});

test('a gzip file that is still being written keeps every row that was flushed', async () => {
  for (const [table, count] of [
    [TABLE, 1],
    [ROWS, 50_000],
  ]) {
    const bytes = gzipSync(table, { finishFlush: constants.Z_SYNC_FLUSH });
    const { runs, problems } = await load({ path: 't.gz', bytes });
    assert.equal(runs['t.gz'].a.length, count);
    assert.deepEqual(problems, ['error t.gz: the compressed data is damaged or cut short']);
  }
});

test('a gzip file may have several members, or padding after them', async () => {
  for (const padding of [0, 100_000]) {
    const bytes = Buffer.concat([gzipSync(TABLE), gzipSync('2,6\n'), Buffer.alloc(padding)]);
    const { runs } = await load({ path: 't.gz', bytes });
    assert.deepEqual(runs, {
      't.gz': {
        a: [
          [1, 5],
          [2, 6],
        ],
      },
    });
  }
});

test('a gzip file that was opened for each row, or for none, is read whole', async () => {
  const rows = range(3000, (i) => gzipSync(i % 7 === 0 ? '' : `${i},${i / 4}\n`));
  const { runs, problems } = await load({ path: 't.gz', bytes: Buffer.concat([gzipSync('step,a\n'), ...rows]) });
  const steps = range(3000).filter((i) => i % 7 !== 0);
  assert.deepEqual([runs['t.gz'].a, problems], [steps.map((i) => [i, i / 4]), []]);
});

test('an event file may be cut into gzip members anywhere', async (t) => {
  const bytes = Buffer.concat([header(), curve('a', range(20_000, Math.sin))]);
  const members = range(Math.ceil(bytes.length / 200_001), (i) =>
    gzipSync(bytes.subarray(i * 200_001).subarray(0, 200_001)),
  );
  const logs = await open(t, { path: `run/${EVENTS}.gz`, bytes: Buffer.concat(members) });
  assert.deepEqual(
    [[...(await logs.scalars('run', 'a')).values], await logs.problems()],
    [range(20_000, Math.sin), []],
  );
});

test('a later member that is cut or fails its checksum is reported, and so is junk', async () => {
  const second = gzipSync('2,6\n');
  const wrongChecksum = Buffer.from(second);
  wrongChecksum[second.length - 8] ^= 1;
  const junk = Buffer.from('junk');
  for (const rest of [second.subarray(0, 1), second.subarray(0, -1), wrongChecksum, junk, Buffer.from('\0\0junk')]) {
    const { runs, problems } = await load({ path: 't.gz', bytes: Buffer.concat([gzipSync(TABLE), rest]) });
    assert.deepEqual(runs['t.gz'].a[0], [1, 5]);
    assert.deepEqual(problems, ['error t.gz: the compressed data is damaged or cut short']);
  }
});

test('a decompression bomb is refused', async () => {
  const block = gzipSync(Buffer.alloc(8 << 20, `${' '.repeat(1 << 20)}\n`));
  const bomb = Buffer.concat([gzipSync(TABLE), ...range(2000, () => block)]);
  assert.deepEqual(await load({ path: 't.gz', bytes: bomb }), {
    runs: { 't.gz': POINTS },
    problems: ['error t.gz: it expands more than 250 times, which no log does'],
  });
});

test('so are zip entries that are a bomb together', async () => {
  const bytes = Buffer.from(zipSync({ 'a.csv': TABLE, 'b.csv': TABLE, 'c.csv': TABLE }));
  const directory = bytes.indexOf('PK\x01\x02', 0, 'latin1');
  for (const entry of [1, 2]) bytes.writeUInt32LE(40 << 20, directory + 51 * entry + 24);
  const { runs, problems } = await load({ path: 'logs.zip', bytes });
  assert.deepEqual(runs['a.csv'], POINTS);
  assert.match(problems.at(-1), /^error c.csv: it expands more than 250 times/);
});
