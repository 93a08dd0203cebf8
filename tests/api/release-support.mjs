// Reads a built checkout's public surface. The same code records a release and checks the present build.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ask, serving } from './cli-support.mjs';

/** The cases of the corpus that a release's report and site hold. */
export const STORED_CASES = ['edge-resumed', 'lightning-csv', 'tf2-summary'];

async function entriesOf(checkout) {
  const { exports } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  const entries = {};
  for (const [path, target] of Object.entries(exports)) {
    if (target.default) entries[path] = await import(pathToFileURL(join(checkout, target.default)));
  }
  return entries;
}

/** For each entry, the `typeof` of each export. */
export async function exportsOf(checkout) {
  const kindsIn = (module) => Object.fromEntries(Object.entries(module).map(([name, value]) => [name, typeof value]));
  return Object.fromEntries(Object.entries(await entriesOf(checkout)).map(([path, module]) => [path, kindsIn(module)]));
}

/** Those that the declaration of `Logs` names, and that an instance has. */
export async function methodsOfLogs(checkout) {
  const logs = (await entriesOf(checkout))['./node'].createLogs();
  const declarations = readFileSync(join(checkout, 'dist/types/lib/logs/types.d.ts'), 'utf8');
  const [body] = /^export interface Logs \{.*?^\}/ms.exec(declarations);
  const names = Array.from(body.matchAll(/^ {4}(\w+)\(/gm), ([, name]) => name);
  await logs.close();
  return names.filter((name) => typeof logs[name] === 'function');
}

/** From the text of www/cli/options.ts: for each flag, whether it takes a value, and its short form. */
export function flagsIn(source) {
  const [options] = /^const OPTIONS = \{.*?^\}/ms.exec(source);
  const [ignored] = /^const IGNORED.*?^\}/ms.exec(source);
  const flags = {};
  for (const [, name, kind] of options.matchAll(/(\w+): (text|flag|\{ type: .*?\})/g)) {
    flags[name] = { value: /text|string/.test(kind), short: /short: '(\w)'/.exec(kind)?.[1] };
  }
  for (const [, name] of ignored.matchAll(/^ {2}(\w+):/gm)) flags[name] = { value: true };
  return flags;
}

/** How the server answers each of its routes, for a folder of the stored cases. */
export async function routesOf(cli, logs) {
  const child = spawn(process.execPath, [cli, logs, '--no-open', '--port=0', '--path_prefix=p']);
  const server = await serving({ after() {} }, child);
  try {
    const manifest = JSON.parse((await ask(server, '/p/manifest.json')).body);
    const urls = manifest.files.map(({ url }) => `/p/${url.slice(2)}`);
    const table = urls.find((url) => url.endsWith('.csv'));
    const events = urls.find((url) => url.includes('tfevents'));
    const requests = {
      'GET /': ['/'],
      'GET PREFIX': ['/p'],
      'GET PREFIX/': ['/p/'],
      'HEAD PREFIX/': ['/p/', { method: 'HEAD' }],
      'POST PREFIX/': ['/p/', { method: 'POST' }],
      'GET PREFIX/index.html': ['/p/index.html'],
      'GET PREFIX/manifest.json': ['/p/manifest.json'],
      'GET PREFIX/logs/FILE': [table],
      'GET PREFIX/logs/FILE, a range': [table, { headers: { range: 'bytes=2-9' } }],
      'GET PREFIX/logs/FILE?parse=': [`${events}?parse=${manifest.parser},40,0,40,1`],
      'GET PREFIX/logs/UNLISTED': ['/p/logs/unlisted'],
    };
    const routes = { manifestFields: Object.keys(manifest), files: urls };
    for (const [name, request] of Object.entries(requests)) {
      const { status, headers } = await ask(server, ...request);
      routes[name] = [status, headers['content-type'], headers.location, headers['content-range']]
        .filter(Boolean)
        .join(' ');
    }
    return routes;
  } finally {
    await server.stop();
  }
}
