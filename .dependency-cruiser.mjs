// The layers of www/, which docs/architecture.md explains. Imports of types count too.

/** Each folder, and what else in www/ it may import. The other folders and the entries may import anything. */
const LAYERS = {
  base: [],
  protocol: ['base'],
  core: ['base'],
  sources: ['base'],
  engine: ['base', 'protocol', 'core', 'sources'],
  remote: ['base', 'protocol'],
  tasks: ['base', 'protocol', 'core', 'engine', 'remote'],
  lib: ['base', 'protocol', 'core', 'engine', 'remote'],
  export: ['base', 'protocol'],
  viewer: ['base', 'protocol', 'export', 'lib'],
  panels: ['base', 'protocol', 'lib', 'viewer/ui', 'viewer/charts'],
};

/** Of the viewer's model, what panels may import. */
const FOR_PANELS = '^www/viewer/model/(colors|memo)\\.ts$';

/** Each may import those before it. */
const VIEWER = ['model', 'charts', 'ui', 'cards', 'questions', 'shell'];

const inFolders = (folders) => `^www/(${folders.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(LAYERS).map(([folder, allowed]) =>
      rule(
        `layer-${folder}`,
        { path: inFolders([folder]) },
        { path: '^www/', pathNot: [inFolders([folder, ...allowed]), ...(folder === 'panels' ? [FOR_PANELS] : [])] },
      ),
    ),
    ...VIEWER.slice(0, -1).map((part, i) =>
      rule(
        `viewer-${part}`,
        { path: `^www/viewer/${part}/` },
        { path: `^www/viewer/(${VIEWER.slice(i + 1).join('|')})/` },
      ),
    ),
    rule(
      'panels-apart',
      { path: '^www/panels/([^/]+)/' },
      { path: '^www/panels/', pathNot: '^www/panels/($1|shared)/' },
    ),
    rule(
      'folder-has-a-layer',
      { path: '^www/[^/]+/', pathNot: inFolders([...Object.keys(LAYERS), 'page', 'cli', 'python']) },
      {},
    ),
    // What shows or exports logs asks a Backend, and does not build one.
    rule(
      'one-seam',
      { path: inFolders(['viewer', 'panels']) },
      { path: '^www/lib/logs/', pathNot: '/(types|connection)\\.ts$' },
    ),
    rule('no-circles', {}, { circular: true }),
    rule('resolves', {}, { couldNotResolve: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: '^(node_modules|build)/' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'types', 'default'] },
  },
};
