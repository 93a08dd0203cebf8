// The two promises: programs written against a release keep working, and what it stored still opens.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import ts from 'typescript';
import { root } from '../../scripts/shell.mjs';
import {
  CLI,
  configOf,
  embeddedIn,
  expectedRows,
  fixture,
  logsOf,
  rowsIn,
  sorted,
  tensorpane,
} from './cli-support.mjs';
import { contents, folderOf, open } from './logs-support.mjs';
import { exportsOf, methodsOfLogs, routesOf, STORED_CASES } from './release-support.mjs';
import { importSource } from './source-support.mjs';
import { serve } from './urls-support.mjs';

const { viewFromHash } = await importSource('page/address');
const { parseOptions } = await importSource('cli/options');
const ENTRIES = ['index', 'node', 'slim', 'viewer', 'slim-viewer'];
const storedRows = sorted(
  STORED_CASES.flatMap((name) => expectedRows(name).map((row) => ({ ...row, run: `${name}/${row.run}` }))),
);

function storedCases(t) {
  const folder = folderOf(t);
  for (const name of STORED_CASES) cpSync(logsOf(name), join(folder, name), { recursive: true });
  return folder;
}

function assertIncludes(present, released, what) {
  assert.deepEqual(
    released.filter((name) => !present.includes(name)),
    [],
    `these ${what} are gone`,
  );
}

function typesExportedBy(file) {
  const program = ts.createProgram([file], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return symbols.flatMap((exported) => {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (!(symbol.flags & ts.SymbolFlags.Type)) return [];
    const parameters = symbol.declarations[0].typeParameters ?? [];
    return parameters.length > 0 ? `${exported.name}<${parameters.map(() => 'any')}>` : exported.name;
  });
}

/** A program that compiles only if every value is usable as the released one, and every type has all that it had. */
function compatibilityProgram(folder) {
  const lines = [
    'type Fits<Now extends Then, Then> = Now;',
    'type Keys<Type> = Type extends unknown ? keyof Type : never;',
  ];
  for (const [i, entry] of ENTRIES.entries()) {
    lines.push(`import * as Then${i} from './released/${entry}.js';`, `import * as Now${i} from './now/${entry}.js';`);
    lines.push(`export const values${i}: typeof Then${i} = Now${i};`);
    for (const [j, type] of typesExportedBy(join(folder, `released/${entry}.d.ts`)).entries()) {
      lines.push(`export type Shape${i}_${j} = Fits<Now${i}.${type}, Then${i}.${type}>;`);
      lines.push(`export type Keys${i}_${j} = Fits<Keys<Then${i}.${type}>, Keys<Now${i}.${type}>>;`);
    }
  }
  // Programs also write views out in full.
  const viewer = ENTRIES.indexOf('viewer');
  lines.push(`export type WholeView = Fits<Then${viewer}.View, Now${viewer}.View>;`);
  return lines.join('\n');
}

for (const release of readdirSync(fixture('releases')).filter((name) => !name.endsWith('.mjs'))) {
  const pathOf = (name) => fixture(`releases/${release}/${name}`);
  const textOf = (name) => readFileSync(pathOf(name), 'utf8');
  const surface = JSON.parse(textOf('surface.json'));

  describe(`a program written against ${release}`, () => {
    test('finds its entries, exports and methods', async () => {
      const { exports, bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
      assertIncludes(Object.keys(exports), surface.paths, 'entries');
      assertIncludes(Object.keys(bin), surface.commands, 'commands');
      assertIncludes(await methodsOfLogs(root), surface.logs, 'methods');
      const present = await exportsOf(root);
      for (const [entry, kinds] of Object.entries(surface.exports)) {
        assert.deepEqual({ ...present[entry], ...kinds }, present[entry], entry);
      }
    });

    test('compiles', (t) => {
      const folder = folderOf(t);
      cpSync(pathOf('types'), join(folder, 'released'), { recursive: true });
      cpSync(join(root, 'dist/types'), join(folder, 'now'), { recursive: true });
      // Both declare the same elements, which only one may do.
      for (const name of readdirSync(join(folder, 'released'), { recursive: true })) {
        const file = join(folder, 'released', name);
        if (name.endsWith('.ts'))
          writeFileSync(file, readFileSync(file, 'utf8').replace(/^declare global \{.*?^\}/ms, ''));
      }
      writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
      writeFileSync(join(folder, 'use.ts'), compatibilityProgram(folder));
      const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [], skipDefaultLibCheck: true };
      const errors = ts.getPreEmitDiagnostics(ts.createProgram([join(folder, 'use.ts')], options));
      assert.deepEqual(
        errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')),
        [],
      );
    });

    test('may use its subcommands and flags, in both spellings', async () => {
      for (const command of surface.subcommands) assert.equal(parseOptions([command]).command, command);
      for (const [name, { value, short }] of Object.entries(surface.flags)) {
        const spellings = [`--${name}`, `--${name.replaceAll('_', '-')}`, ...(short ? [`-${short}`] : [])];
        for (const spelling of spellings) {
          const options = parseOptions(['--help', spelling, ...(value ? ['7'] : [])]);
          const taken = [options[name]].flat()[0] === (value ? '7' : true);
          assert.ok(taken || options.notices[0].startsWith(`--${name} is ignored`), spelling);
        }
      }
      assert.equal((await tensorpane('--no-such-flag')).code, 2);
    });

    test('gets the same answers from its routes', async (t) => {
      const { manifestFields, ...routes } = await routesOf(CLI, storedCases(t));
      const { manifestFields: releasedFields, ...released } = surface.routes;
      assertIncludes(manifestFields, releasedFields, "of the manifest's fields");
      assert.deepEqual(routes, released);
    });
  });

  describe(`what ${release} stored`, () => {
    test('a report has every point and record', async (t) => {
      const html = textOf('report.html');
      const logs = await open(t, embeddedIn(html));
      assert.equal(configOf(html).version, 1);
      assert.deepEqual(await rowsIn(logs), storedRows);
      const { all } = await contents(await open(t, storedCases(t)));
      // The first reports did not keep these.
      for (const item of all.filter((item) => item?.plugin)) {
        delete item.description;
        delete item.displayName;
      }
      assert.deepEqual((await contents(logs)).all, all);
    });

    test('a site has every point and record', async (t) => {
      const names = ['manifest.json', ...readdirSync(pathOf('site/logs')).map((name) => `logs/${name}`)];
      const { url } = await serve(
        t,
        Object.fromEntries(names.map((name) => [name, readFileSync(pathOf(`site/${name}`))])),
      );
      const logs = await open(t, new URL(configOf(textOf('site/index.html')).src, url));
      assert.deepEqual(await rowsIn(logs), storedRows);
      assert.deepEqual((await contents(logs)).all, (await contents(await open(t, storedCases(t)))).all);
    });

    for (const name of ['export.csv', 'export.jsonl', 'export.parquet']) {
      test(`${name} has every point, with its marks`, async (t) => {
        const logs = await open(t, pathOf(name));
        assert.deepEqual(await rowsIn(logs), expectedRows('edge-resumed'));
        assert.equal((await logs.scalars('run', 'loss')).superseded.filter(Boolean).length, 8);
      });
    }

    test('a link gives its view', () => {
      const { hash, view } = JSON.parse(textOf('link.json'));
      const opened = viewFromHash(hash);
      assert.equal(opened.notice, undefined);
      assert.deepEqual({ ...opened.view, ...view }, opened.view);
    });
  });
}
