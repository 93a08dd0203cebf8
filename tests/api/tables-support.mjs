// Opens tables, and lists what they hold in a form that is short to write out.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createLogs } from '../../dist/node.js';

export const fixture = (path) => join(fileURLToPath(new URL('../fixtures', import.meta.url)), path);

/** `{ run: { tag: [[step, value], ...] } }` */
export async function scalarsOf(logs) {
  const runs = [];
  for (const run of await logs.runs()) {
    const tags = [];
    for (const { tag } of (await logs.tags(run)).filter(({ kind }) => kind === 'scalar')) {
      const { steps, values } = await logs.scalars(run, tag);
      tags.push([tag, Array.from(steps, (step, i) => [step, values[i]])]);
    }
    runs.push([run, Object.fromEntries(tags)]);
  }
  return Object.fromEntries(runs);
}

/** As "kind file: message". */
export const problemsOf = async (logs) =>
  (await logs.problems()).map(({ kind, file, message }) => `${kind} ${file}: ${message}`);

export async function load(source, options) {
  const logs = createLogs();
  try {
    await logs.add(source, options);
    return { runs: await scalarsOf(logs), problems: await problemsOf(logs) };
  } finally {
    await logs.close();
  }
}

/**
 * Returns a function that reads one file, given by itself, into `{ tags, problems }`. Every call replaces the file in
 * the same logs, which spares starting workers.
 */
export function tableReader(after) {
  const logs = createLogs();
  after(() => logs.close());
  return async (content) => {
    await logs.add({ path: 't', bytes: new Uint8Array() });
    await logs.add({ path: 't', bytes: Buffer.from(content) });
    const runs = await scalarsOf(logs);
    return { tags: runs.t, runs, problems: (await problemsOf(logs)).map((text) => text.replace(' t:', ':')) };
  };
}

/** `{ tag: [step, ...] }` */
export const stepsOf = (tags) =>
  Object.fromEntries(Object.entries(tags).map(([tag, points]) => [tag, points.map(([step]) => step)]));

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** With a column for each key that any row has. */
export function csv(rows) {
  const names = [...new Set(rows.flatMap(Object.keys))];
  return [names, ...rows.map((row) => names.map((name) => row[name]))].map((cells) => `${cells.join()}\n`).join('');
}
