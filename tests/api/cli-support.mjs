// Runs the command as a user does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
export const logsOf = (name) => fixture(`corpus/logs/${name}`);
export const expectedOf = (name) => JSON.parse(readFileSync(fixture(`corpus/expected/${name}.json`))).runs;

export async function finished(child) {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

export const tensorpane = (...args) => finished(spawn(process.execPath, [CLI, ...args], { timeout: 120_000 }));

/** Waits for a started server to print its address. `stop` interrupts it, and gives its exit code and messages. */
export async function serving(t, child) {
  const ended = Promise.all([text(child.stderr), once(child, 'close')]).then(([stderr, [code]]) => ({ code, stderr }));
  const stop = () => (child.kill('SIGINT'), ended);
  t.after(stop);
  let printed = '';
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    const url = /(http:\S+) /.exec((printed += chunk))?.[1];
    if (url) return (child.stdout.resume(), { url, port: Number(new URL(url).port), printed, stop });
  }
  throw new Error(`the server did not start: ${(await ended).stderr}`);
}

export const serve = (t, ...args) => serving(t, spawn(process.execPath, [CLI, '--no-open', ...args]));

/** Unlike `fetch`, this sends the path and the Host header as they are. */
export async function ask({ port }, path, options = {}) {
  const [response] = await once(request({ host: '127.0.0.1', port, path, agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

export const configOf = (html) => JSON.parse(/id="tensorpane-config">([^<]*)</.exec(html)[1]);

/** The files that are embedded in a report. */
export function embeddedIn(html) {
  const files = new Map();
  for (const [, path, data] of html.matchAll(/^<script type="[^"]*base64" data-path="([^"]*)">([^<]*)</gm))
    files.set(path, Buffer.concat([files.get(path) ?? Buffer.alloc(0), Buffer.from(data, 'base64')]));
  return [...files].map(([path, bytes]) => ({ path: decodeURIComponent(path), bytes }));
}

const byName = (a, b) => (a.run === b.run ? (a.tag > b.tag) - (a.tag < b.tag) : a.run < b.run ? -1 : 1);

/** By run and tag, each series staying in its order. */
export const sorted = (rows) => rows.toSorted(byName);

/** A corpus case's scalar points, as TensorBoard's own loader read them. */
export function expectedRows(name) {
  const rows = Object.entries(expectedOf(name)).flatMap(([run, { scalars = {} }]) =>
    Object.entries(scalars).flatMap(([tag, { steps, wallTimes, values }]) =>
      steps.map((step, i) => ({ run, tag, step, wall_time: wallTimes?.[i] ?? null, value: Number(values[i]) })),
    ),
  );
  return sorted(rows);
}

export async function rowsIn(logs) {
  const rows = [];
  for (const run of await logs.runs()) {
    for (const { tag } of (await logs.tags(run)).filter(({ kind }) => kind === 'scalar')) {
      const { steps, wallTimes, values } = await logs.scalars(run, tag);
      const timeAt = (i) => (Number.isNaN(wallTimes[i]) ? null : wallTimes[i]);
      steps.forEach((step, i) => rows.push({ run, tag, step, wall_time: timeAt(i), value: values[i] }));
    }
  }
  return sorted(rows);
}
