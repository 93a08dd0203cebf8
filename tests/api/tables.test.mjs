// CSV and JSON as people and programs save them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { open } from './logs-support.mjs';
import { load, tableReader } from './tables-support.mjs';

const read = tableReader(after);
const file = (text, path = 't') => ({ path, bytes: Buffer.from(text) });

/** Of steps 1, 2 and 1000. */
const at = (...values) => [1, 2, 1000].map((step, i) => [step, values[i]]).filter(([, value]) => value !== undefined);
const CLEAN = { loss: at(1234.5, 0.25, -0.125), größe: at(1, 2, 3) };

const CSV = 'step,loss,größe\n1,1234.5,1\n2,0.25,2\n1000,-0.125,3\n';
const GERMAN = CSV.replaceAll(',', ';').replaceAll('.', ',');
const eachCell = (change) => CSV.replace(/[^,\n]+/g, change);
const eachLine = (change) => CSV.replace(/.+/g, change);
const utf16 = (text) => Buffer.from(text, 'utf16le');

const RECORDS = [1, 2, 1000].map((step, i) => ({ step, loss: CLEAN.loss[i][1], größe: i + 1 }));
const LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join('');

const SAME = {
  'clean CSV': CSV,
  'a byte-order mark': `\ufeff${CSV}`,
  'UTF-16': utf16(`\ufeff${CSV}`),
  'big-endian UTF-16': utf16(`\ufeff${CSV}`).swap16(),
  'UTF-16 with no mark': utf16(CSV),
  'Windows-1252': Buffer.from(CSV, 'latin1'),
  CRLF: CSV.replaceAll('\n', '\r\n'),
  'CR alone': CSV.replaceAll('\n', '\r'),
  "Python's csv module on Windows, without newline=''": CSV.replaceAll('\n', '\r\r\n'),
  'no last line end': CSV.trim(),
  tabs: CSV.replaceAll(',', '\t'),
  'semicolons and decimal commas': GERMAN,
  'points between thousands': GERMAN.replace('1234', '1.234').replace('1000', '1.000'),
  'spaces between thousands': GERMAN.replace('1234', '1\u202f234').replace('1000', '1 000'),
  'commas between thousands': CSV.replace('1234.5', '"1,234.5"').replace('1000', '"1,000"'),
  'quoted decimal commas': eachCell((cell) => (cell.includes('.') ? `"${cell.replace('.', ',')}"` : cell)),
  'a typographic minus': CSV.replace('-', '\u2212'),
  'exponents and signs': CSV.replace('0.25', '+2.5E-1').replace('1000', '1e+03').replace('-0.', '-.'),
  'unconverted tensors': CSV.replace('0.25', '"tensor(0.2500, device=\'cuda:0\')"').replace(
    '-0.125',
    'np.float32(-0.125)',
  ),
  'all in quotes': eachCell('"$&"'),
  padding: eachCell('   $& '),
  'padding around quotes': eachLine((line) => `${line.replaceAll(',', ', ')}, "a, b" `),
  'a step in capitals': CSV.replace('step', 'STEP'),
  'a title': `Results, final\n\n${CSV}`,
  'export details': `Exported,2024-05-01\nEpoch,12\n,\n${CSV}`,
  "Excel's separator line": `sep=;\n${GERMAN}`,
  'group names and units': `,train,data\n${CSV.replace('\n', '\n,nats,cm\n')}`,
  'blank rows': `\n${CSV.replaceAll('\n', '\n\n  \n,,\n')}`,
  comments: `# seed 1\n${CSV.replace('\n2', '\n# resumed at step, loss\n2')}# done`,
  'a trailing separator': eachLine('$&,'),
  'a Markdown table': `\`\`\`\n${eachLine((line) => `| ${line.replaceAll(',', ' | ')} |`).replace('\n', '\n|--|--|--|\n')}\`\`\`\n`,
  'a repeated header': CSV.replace('\n2', '\nstep,loss,größe\n2'),
  'files joined with their marks': CSV.replace('\n2', '\n\ufeffstep,loss,größe\n2'),
  'a changed header': 'step,loss,größe\n1,1234.5,1\n2,0.25,2\ngröße,note,step,loss\n3,resumed,1000,-0.125\n',
  'text with quotes and lines': eachLine('$&,"a ""b"",\n1,2,3"'),
  'an inch mark': eachLine('5" disk,$&'),
  'a NUL in a text': eachLine((line) => `${line},a${line[0] === '2' ? '\0' : ''}`),
  'JSON Lines': LINES,
  'JSON Lines from Windows': `\ufeff${LINES.replaceAll('\n', '\r\n\r\n')}`,
  'JSON Lines with commas and a comment': `// run 1\n${LINES.replaceAll('\n', ',\n')}`,
  'numbers as strings': LINES.replace(/:([^,}]+)/g, ':"$1"'),
  'a JSON array': JSON.stringify(RECORDS),
  'a JSON array with a trailing comma': JSON.stringify(RECORDS, null, 2).replace(/\n]/, ',\n]'),
  'indented objects, one after another': RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n'),
  'JSON in UTF-16': utf16(`\ufeff${JSON.stringify(RECORDS)}`),
  'a log_history with a record on each line': `{"log_history": [\n${LINES.trim().replaceAll('\n', ',\n')}\n], "step": 7}`,
  'JSON columns': JSON.stringify({ step: [1, 2, 1000], loss: [1234.5, 0.25, -0.125], größe: [1, 2, 3], seed: 7 }),
};

for (const [name, content] of Object.entries(SAME)) {
  test(`the same points from ${name}`, async () => {
    const { tags, problems } = await read(content);
    assert.deepEqual([tags, problems], [CLEAN, []]);
  });
}

/** Each: the file, its points, and a pattern for each problem. */
const CASES = {
  'blank and missing cells are no points': [
    'step,a,b\n1,,NA\n2,n/a,None\n1000,1,2\n',
    { a: at(undefined, undefined, 1), b: at(undefined, undefined, 2) },
  ],
  'NaN and infinities are points': [
    'step,a,b\n1,nan,-0.0\n2,inf,NaN\n1000,-Infinity,5e-324\n',
    { a: at(NaN, Infinity, -Infinity), b: at(-0, NaN, 5e-324) },
  ],
  'so they are in JSON, where null, lists and booleans are not': [
    '{"step": 1, "a": {"b": NaN, "c": [1]}, "d": true}\n{"step": 2, "a": {"b": -Infinity, "c": null}}\n',
    { 'a/b': at(NaN, -Infinity) },
  ],
  'columns of one name are told apart': ['step,a,a\n1,5,6\n', { a: at(5), 'a (2)': at(6) }],
  'lists of records keep their names and share the step': [
    JSON.stringify({
      seed: 1,
      train: [
        { step: 1, loss: 4 },
        { step: 2, loss: 3 },
      ],
      eval: [{ step: 2, loss: 5 }],
    }),
    { 'train/loss': at(4, 3), 'eval/loss': at(undefined, 5) },
  ],
  'rows with no step column are numbered': [
    'loss\n5\n\n6\n',
    {
      loss: [
        [0, 5],
        [1, 6],
      ],
    },
  ],
  'so is a Keras history': [
    '{"loss": [5, 6]}',
    {
      loss: [
        [0, 5],
        [1, 6],
      ],
    },
  ],
  'the step is the first usual name that holds numbers': [
    'epoch,Round,step,loss\n7,1,warm-up,5\n8,2,main,6\n',
    { epoch: at(7, 8), loss: at(5, 6) },
  ],
  'a word among numbers is reported once, wherever it is': [
    'step,a,b\n1,#DIV/0!,5\n2,5,oops\n1000,6,again\n',
    { a: at(undefined, 5, 6), b: at(5) },
    /^skipped: line 2: column "a" has "#DIV\/0!", which is not a number/,
    /^skipped: line 3: column "b" has "oops"/,
  ],
  'a percentage is reported': ['step,a,b\n1,5,93.5%\n', { a: at(5) }, /column "b" has "93.5%"/],
  'an ambiguous number is not guessed': ['step,a,b\n1,5,"1,234"\n', { a: at(5) }, /decimal comma or a thousands/],
  'sizes and addresses do not make the decimal mark a comma': [
    'units,host,step,a\n"64,64",192.168.100.200,1,0.125\n"64,64",192.168.100.200,2,1.125\n,,1000,0.5\n',
    { a: at(0.125, 1.125, 0.5) },
    /column "units" has "64,64"/,
  ],
  'a row of totals is reported': [
    'step,a\n1,5\nmean,5\n',
    { a: at(5) },
    /line 3: skipped a row whose "step" is "mean"/,
  ],
  'a record with no step is reported': ['{"lr": 0.1}\n{"step": 1, "a": 5}\n', { a: at(5) }, /line 1: .* is missing/],
  'rows under a new header with no step are not misread': [
    'step,a\n1,5\n2,6\ntime,a\n77,7\n',
    { a: at(5, 6) },
    /line 5: skipped a row whose "step" is missing/,
  ],
  'a row that is too long is skipped': [
    'step,a\n1,5\n2,0.2,0.3\n1000,7\n',
    { a: at(5, undefined, 7) },
    /^damage: line 3: skipped a row of 3 cells under a header of 2/,
  ],
  'short rows lack their last cells, as in pandas': [
    'step,a,b\n1,5\n2,6\n1000,7,8\n',
    { a: at(5, 6, 7), b: at(undefined, undefined, 8) },
    /^damage: line 2: a row has 2 cells under a header of 3/,
  ],
  'a last line that lacks fields is unfinished': [
    'step,a,b\n1,5,6\n2,0.',
    { a: at(5), b: at(6) },
    /^unfinished: line 3/,
  ],
  'so is one that ends in quotes': ['step,a,b\n1,5,x\n2,6,"y', { a: at(5) }, /^unfinished: line 3/],
  'so is a cut JSON line': ['{"step": 1, "a": 5}\n{"step": 2, "a": 0.', { a: at(5) }, /^unfinished: line 2/],
  'a cut JSON document keeps its whole records': [
    '[{"step": 1, "a": 5},\n{"step": 2, "a"',
    { a: at(5) },
    /^unfinished/,
  ],
  'a quote that is never closed costs one row': [
    'step,a,b\n1,5,x\n2,6,"y\n1000,7,z\n',
    { a: at(5, undefined, 7) },
    /^damage: line 3: .* never closed/,
  ],
  'a quote cut short by a crash does not swallow the next row': ['step,a,b\n1,5,"x\n2,6,"y"\n', { a: at(5, 6) }],
  'a damaged JSON line costs that line': [
    '{"step": 0, "a\n{"step": 1, "a": 5}\noops\n{"step": 2, "a": 6}\n',
    { a: at(5, 6) },
    /^damage: line 1: .* not valid JSON/,
    /^damage: line 3: /,
  ],
  'a wide table of several runs says that it is drawn as one': [
    'run,step,a\nx,1,5\ny,2,6\n',
    { a: at(5, 6) },
    /line 3: column "run" names several runs/,
  ],
  'a long table says which numbers it leaves out': [
    'seed,tag,step,value\n0,a,1,5\n',
    { a: at(5) },
    /"seed" is not drawn/,
  ],
  'a key that holds words is a tag, not the step': ['key,value,step\na,5,1\nb,6,1\n', { a: at(5), b: at(6) }],
  'numbers under "metric" and "value" are two metrics': ['step,metric,value\n1,5,6\n', { metric: at(5), value: at(6) }],
  'no header': ['1,0.5\n2,0.25\n', undefined, /^error: it has no header/],
  'no rows': ['step,a\n', undefined, /^unfinished: the table has no rows yet/],
  'no numbers': ['step,a\n1,x\n', undefined, /no column of numbers/],
  'no bytes': ['', undefined, /^error: the file is empty/],
  prose: ['Dear diary,\nthe loss went down.\n', undefined, /^error: not a log: it is text/],
  'a web page': ['<!doctype html>\n<p>1,2</p>', undefined, /^error: not a log: it is a web page/],
  'a tar archive': [`logs/${'\0'.repeat(252)}ustar\0`, undefined, /^error: .*unpack it first/],
};

for (const [name, [content, expected, ...patterns]] of Object.entries(CASES)) {
  test(name, async () => {
    const { tags, problems } = await read(content);
    assert.deepEqual(tags, expected);
    assert.equal(problems.length, patterns.length, problems.join('\n'));
    patterns.forEach((pattern, i) => assert.match(problems[i], pattern));
  });
}

test('the usual step columns are tried in order', async () => {
  const names =
    'step global_step _step time/total_timesteps training_iteration round round_num key iteration iter epoch';
  for (let left = names.split(' '); left.length > 0; left = left.slice(1)) {
    const { tags } = await read(`loss,${left.toReversed().join()}\n5,${left.map((_, i) => left.length - i).join()}\n`);
    assert.deepEqual(tags.loss, [[1, 5]], left[0]);
    assert.deepEqual(Object.keys(tags).sort(), ['loss', ...left.slice(1)].sort());
  }
});

test('stepColumn applies to the tables that have such a column', async () => {
  const files = [
    file('step,Tokens,a\n1,512,5\n', 'x/both.csv'),
    file('{"tokens": 64, "a": 6}\n', 'x/only.jsonl'),
    file('step,a\n1,7\n', 'x/other.csv'),
  ];
  assert.deepEqual(await load(files, { stepColumn: 'tokens' }), {
    runs: {
      'x/both.csv': { step: [[512, 1]], a: [[512, 5]] },
      'x/only.jsonl': { a: [[64, 6]] },
      'x/other.csv': { a: at(7) },
    },
    problems: [],
  });
});

test("TensorBoard's downloads keep their wall times", async (t) => {
  for (const text of ['Wall time,Step,Value\r\n1700000000.5,3,0.25\r\n', '[[1700000000.5, 3, 0.25]]']) {
    const logs = await open(t, [file(text, 'a/download'), file('', 'a/.DS_Store')]);
    const { steps, wallTimes, values } = await logs.scalars('a/download', 'Value');
    assert.deepEqual([...steps, ...wallTimes, ...values], [3, 1700000000.5, 0.25]);
    assert.equal((await logs.tags()).length, 1);
  }
});

test('a long table names its runs, under its own path if there are other logs', async () => {
  const long = file('run,tag,step,value\nx,a,1,5\ny,a,1,6\nx,b,1,7\nx,a,2,8\n', 'long.csv');
  const [x, y] = [{ a: at(5, 8), b: at(7) }, { a: at(6) }];
  assert.deepEqual((await load(long)).runs, { x, y });
  const { runs } = await load([long, file('step,a\n1,9\n', 'wide.csv')]);
  assert.deepEqual(runs, { 'long.csv/x': x, 'long.csv/y': y, 'wide.csv': { a: at(9) } });
});

test('names in an exported table come back exactly', async () => {
  const cells = {
    "'=1+1": '=1+1',
    "''-x": "'-x",
    "'a": "'a",
    '" padded "': ' padded ',
    '"a ""b"", c"': 'a "b", c',
    7: '7',
  };
  const rows = Object.keys(cells).map((cell) => `${cell},${cell},1,,5,false\n`);
  const { runs } = await read(`run,tag,step,wall_time,value,superseded\n${rows.join('')}`);
  assert.deepEqual(runs, Object.fromEntries(Object.values(cells).map((name) => [name, { [name]: at(5) }])));
  // JSON needs no apostrophe, so one there is part of the name.
  assert.deepEqual((await read('[{"tag": "\'=a", "step": 1, "value": 5}]')).tags, { "'=a": at(5) });
});

test('a superseded column overrules the steps, and without one a step that goes back supersedes', async (t) => {
  const flags = async (text) => [...(await (await open(t, file(text))).scalars('t', 'a')).superseded];
  assert.deepEqual(
    await flags('tag,step,value,superseded\na,2,0,false\na,1,0,False\na,3,0,true\na,4,0,1\n'),
    [0, 0, 1, 1],
  );
  assert.deepEqual(await flags('step,a\n1,0\n2,0\n3,0\nstep,a\n2,0\n3,0\n'), [0, 1, 1, 0, 0]);
});

const MIB = 1 << 20;
const numbered = (count, item) => Array.from({ length: count }, (_, i) => item(i));
const LIMITS = {
  'a row': [() => `step,a\n1,5\n2,"${'x'.repeat(33 * MIB)}`, /^error: line 3: a row is over the limit of 32 MiB/],
  'a JSON line': [() => `{"step":1,"a":5}\n{"s":"${'x'.repeat(33 * MIB)}`, /^error: line 2: .* limit of 32 MiB/],
  'cells in a row': [() => `step,a\n1,5\n${','.repeat(2 * MIB)}\n`, /^error: line 3: .* 100,000 columns/],
  keys: [() => `{"step":1,"a":5}\n{${numbered(100_001, (i) => `"k${i}":1`).join()}}\n`, /^error: .* 100,000 columns/],
  'a name': [() => `step,a\n1,5\nstep,${'n'.repeat(4097)}\n`, /^damage: line 3: .* 4,096 bytes/],
  nesting: [() => `{"step":1,"a":5}\n${'{"a":'.repeat(MIB)}\n`, /^damage: line 2: .* 64 levels/],
  'nested lists': [() => `[{"step":1,"a":5},${'['.repeat(MIB)}${']'.repeat(MIB)}]`, /^damage: .* 64 levels/],
};

for (const [name, [content, pattern]] of Object.entries(LIMITS)) {
  test(`the limit on ${name} keeps what came before`, async () => {
    const { tags, problems } = await read(content());
    assert.deepEqual([tags, problems.length], [{ a: at(5) }, 1]);
    assert.match(problems[0], pattern);
  });
}

test('a long table stops at the limit on tags', async (t) => {
  const logs = await open(t, file(`tag,step,value\n${numbered(100_010, (i) => `t${i},1,5\n`).join('')}`));
  assert.equal((await logs.tags()).length, 100_000);
  assert.match((await logs.problems())[0].message, /more than 100000 tags/);
});
