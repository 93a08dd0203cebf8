import type { PanelDefinition } from '../../viewer/ui/panel.js';

export const GRAPH_PLUGINS = ['graphs', 'graph_keras_model', 'graph_run_metadata_graph'];

export const graph: PanelDefinition = {
  id: 'graph',
  title: 'Graph',
  applies: ({ attachments }) => attachments.some(({ kind }) => kind === 'graph'),
  // With each graph, PyTorch writes a profile that is empty.
  takes: ({ tag, plugin }) =>
    GRAPH_PLUGINS.includes(plugin) || (tag === 'step1' && plugin === 'graph_tagged_run_metadata'),
  plainSettings: ['open'],
  element: 'tensorpane-graph',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
