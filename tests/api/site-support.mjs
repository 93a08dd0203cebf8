// Sites on disk and on hosts, and all that a backend can be asked about them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { tensorpane } from './cli-support.mjs';
import { event, folderOf, random, range, READERS, value } from './logs-support.mjs';

export async function publish(t, logs, { site = join(folderOf(t), 'site'), flags = [] } = {}) {
  const { code, stderr } = await tensorpane('site', logs, '-o', site, ...flags);
  assert.equal(code, 0, stderr);
  return site;
}

/** The bytes of each file, by its path. */
export function filesOf(folder, prefix = '') {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    paths.map((path) => [prefix + path.replaceAll(sep, '/'), readFileSync(join(folder, path))]),
  );
}

export const backendOf = (logs) => logs[Symbol.for('tensorpane.connection.1')]().backend;
export const askerOf = (logs) => (request) => backendOf(logs).query(request, new AbortController().signal);

/** The float32 values of a synthetic run: a falling loss with noise, and one spike. */
export function noisy(seed, length) {
  const noise = random(seed);
  return range(length, (step) => Math.fround(step === 1234 ? 9 + seed : 2 / (1 + step / 500) + 0.2 * noise()));
}

/** Records of these values under each of the tags. */
export const logged = (values, ...tags) =>
  Buffer.concat(
    values.map((number, step) => event(step, 1000 + step, ...tags.map((tag) => value.simple(tag, number)))),
  );

function scopesOf({ name: run, repeats }) {
  return [run, { run, repeat: 'joined' }, ...range(repeats + 1, (repeat) => ({ run, repeat }))];
}

/** Requests of every type, for every series in every scope. Media are asked for as `ask` says that there are any. */
export async function* everyRequest(ask) {
  const { runs, tags } = await ask({ type: 'catalog' });
  yield { type: 'facts', runs: runs.map(({ name }) => name) };
  for (const { path } of await ask({ type: 'attachments' })) yield { type: 'attachment', path };
  for (const [index, { tag, kind }] of tags.entries()) {
    const having = runs.filter((run) => run.tags.includes(index));
    const scopes = having.flatMap(scopesOf);
    for (const run of kind === 'other' ? [] : scopes) {
      const request = { type: READERS[kind], run, tag };
      yield request;
      if (kind === 'histogram') yield { type: 'distribution', run, tag };
      if (kind !== 'image' && kind !== 'audio') continue;
      for (const [index, { count }] of (await ask(request)).values.entries()) {
        yield* range(count, (sample) => ({ type: 'media', kind, run, tag, index, sample }));
      }
    }
    if (kind !== 'scalar') continue;
    const lines = [...scopes.map((run) => ({ run, tag })), { runs: having.map(({ name }) => name), tag }];
    const other = tags[having[0].tags.filter((other) => tags[other].kind === 'scalar').sort((a, b) => a - b)[0]].tag;
    yield { type: 'curves', lines, options: { smoothing: 'auto', superseded: true } };
    yield { type: 'curves', lines, options: { x: 'relative', smoothing: 0.6, everyPoint: true, pixels: 20 } };
    yield { type: 'curves', lines, options: { x: { tag: other }, logY: true } };
    yield { type: 'summarize', lines };
    yield { type: 'scores', lines, options: { of: 'min' } };
  }
}

/** What it says of runs and tags, whatever their numbering. */
async function listed(logs, isCompared) {
  const ask = askerOf(logs);
  const runs = [];
  for (const { name, repeats } of (await ask({ type: 'catalog' })).runs)
    runs.push([name, repeats, await logs.tags(name)]);
  const attachments = (await ask({ type: 'attachments' })).map(({ path, kind, arrays }) => [path, kind, arrays]);
  const problems = (await logs.problems()).filter(({ kind }) => kind !== 'skipped');
  return { runs, tags: await logs.tags(), attachments: attachments.filter(([path]) => isCompared(path)), problems };
}

/** Resolves to the types of query that were compared. `isCompared` picks attachments by their paths. */
export async function assertSame(actual, expected, isCompared = () => true) {
  assert.deepEqual(await listed(actual, isCompared), await listed(expected, isCompared));
  const types = new Set();
  for await (const request of everyRequest(askerOf(expected))) {
    if (request.type === 'attachment' && !isCompared(request.path)) continue;
    const [got, wanted] = await Promise.all([actual, expected].map((logs) => askerOf(logs)(request)));
    assert.deepEqual({ request, reply: got }, { request, reply: wanted });
    types.add(request.type);
  }
  return types;
}
