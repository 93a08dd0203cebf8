// node scripts/check-rust-layers.mjs [FOLDER]: fails if a Rust module uses one that its layer may not, or if modules
// side by side, at any depth, use each other in a circle. A module and its own children count as one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.mjs';

/**
 * What each top-level module may use.
 * @type {Record<string, string[] | 'anything'>}
 */
const LAYERS = {
  base: [],
  batch: ['base'],
  formats: ['base', 'batch'],
  store: ['base', 'batch'],
  query: ['base', 'batch', 'store'],
  analysis: ['base', 'query'],
  graph: ['base', 'formats'],
  projector: ['base', 'formats', 'tensor'],
  tensor: ['base'],
  metrics: ['base'],
  autotune: ['base'],
  statistic: ['base', 'tensor'],
  boosted: ['base', 'tensor'],
  wasm: 'anything',
};

/** @typedef {string[]} Path The names that lead from the crate's root to a module or an item. */
/** @typedef {{ path: Path, name: string }} Import `name` is what it is called where it is imported. */
/** @typedef {Import & { module: Path, file: string }} Use `path` is as written, in `module`. */
/** @typedef {{ modules: Set<string>, uses: Use[] }} Crate */

/** Comments, raw strings, strings and characters, any of which may hold what looks like a path or a brace. */
const NOT_CODE = /\/\/.*|\/\*[^]*?\*\/|\bb?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/gu;
const LANDMARKS = /\bmod (?<inline>\w+) \{|\buse (?<tree>[^;]+);|(?<path>\b(?:crate|super)(?:::\w+)+)|[{}]/g;

/**
 * Flattens a tree such as `a::{self, b::c as d}`.
 * @param {string} tree
 * @returns {Import[]}
 */
function importsOf(tree) {
  /** @type {Path[]} */
  const prefixes = [[]];
  const imports = [];
  for (const [token, written, alias] of tree.matchAll(/([\w:*]+)(?:\s+as\s+(\w+))?\{?|[{}]/g)) {
    const own = (written ?? '').split('::').filter((name) => name !== '' && name !== 'self');
    const path = [...prefixes[prefixes.length - 1], ...own];
    if (token === '}') prefixes.pop();
    else if (token.endsWith('{')) prefixes.push(path);
    else imports.push({ path, name: alias ?? path[path.length - 1] });
  }
  return imports;
}

/**
 * @param {Crate} crate
 * @param {string} file
 * @param {string} source
 */
function addFile(crate, file, source) {
  const names = file.replace(/\.rs$/, '').split('/');
  /** The module inside each brace that is open. */
  const scopes = [names.filter((name) => name !== 'mod' && name !== 'lib')];
  crate.modules.add(scopes[0].join('::'));
  for (const { 0: token, groups } of source.replace(NOT_CODE, ' ').matchAll(LANDMARKS)) {
    const module = scopes[scopes.length - 1];
    const written = groups?.tree ?? groups?.path;
    if (written) {
      // A path in the middle of code gives its item no name in the module.
      const named = importsOf(written).map(({ path, name }) => ({ path, name: groups?.tree ? name : '' }));
      crate.uses.push(...named.map((item) => ({ ...item, module, file })));
    } else if (groups?.inline) {
      scopes.push([...module, groups.inline]);
      crate.modules.add([...module, groups.inline].join('::'));
    } else if (token === '{') scopes.push(module);
    else scopes.pop();
  }
}

/** @param {string} folder */
function readCrate(folder) {
  /** @type {Crate} */
  const crate = { modules: new Set(), uses: [] };
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.rs'));
  for (const file of files.sort()) addFile(crate, file.replaceAll('\\', '/'), readFileSync(join(folder, file), 'utf8'));
  return crate;
}

/**
 * The modules that a use passes through on the way to the item's own, following re-exports. None for another crate.
 * @param {Crate} crate
 * @param {Use} use
 * @param {Set<Use>} followed
 * @returns {Path[]}
 */
function modulesReached(crate, use, followed = new Set()) {
  followed.add(use);
  let module = use.module;
  for (const [i, name] of use.path.entries()) {
    if (name === 'crate') module = [];
    else if (name === 'super') module = module.slice(0, -1);
    else if (crate.modules.has([...module, name].join('::'))) module = [...module, name];
    else if (i === 0) return [];
    else {
      const couldBeIt = (/** @type {Use} */ other) => other.name === name || other.name === '*' || name === '*';
      const onward = crate.uses.filter((other) => couldBeIt(other) && other.module.join() === module.join());
      const further = onward.flatMap((other) => (followed.has(other) ? [] : modulesReached(crate, other, followed)));
      return [module, ...further];
    }
  }
  return [module];
}

/**
 * For each module, the siblings that it or its children use, each with a file that does so.
 * @param {Crate} crate
 */
function siblingGraph(crate) {
  /** @type {Map<string, Map<string, string>>} */
  const graph = new Map();
  for (const use of crate.uses) {
    for (const target of modulesReached(crate, use)) {
      const fork = use.module.findIndex((name, i) => name !== target[i]);
      if (fork === -1 || fork === target.length) continue;
      const from = use.module.slice(0, fork + 1).join('::');
      const used = graph.get(from) ?? new Map();
      used.set(target.slice(0, fork + 1).join('::'), use.file);
      graph.set(from, used);
    }
  }
  return graph;
}

/** @param {Map<string, Map<string, string>>} graph */
function circlesIn(graph) {
  /** @type {string[]} */
  const circles = [];
  const visited = new Set();
  /** @type {(module: string, trail: string[]) => void} */
  const visit = (module, trail) => {
    if (trail.includes(module)) circles.push([...trail.slice(trail.indexOf(module)), module].join(' -> '));
    if (visited.has(module)) return;
    visited.add(module);
    for (const next of graph.get(module)?.keys() ?? []) visit(next, [...trail, module]);
  };
  for (const module of graph.keys()) visit(module, []);
  return circles;
}

/** @param {string} folder */
function violationsIn(folder) {
  const crate = readCrate(folder);
  const graph = siblingGraph(crate);
  const violations = circlesIn(graph).map((circle) => `a circle: ${circle}`);
  for (const layer of [...crate.modules].filter((module) => /^\w+$/.test(module))) {
    const allowed = LAYERS[layer];
    if (allowed === undefined) violations.push(`${layer} has no line in scripts/check-rust-layers.mjs`);
    if (!Array.isArray(allowed)) continue;
    for (const [used, file] of graph.get(layer) ?? []) {
      if (!allowed.includes(used)) violations.push(`${file}: ${layer} may not use ${used}`);
    }
  }
  return violations;
}

const violations = violationsIn(process.argv[2] ?? join(root, 'src'));
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
