import type { PanelDefinition } from '../../viewer/ui/panel.js';

export const GRAPH_PLUGINS = ['graphs', 'graph_keras_model', 'graph_run_metadata_graph'];
/** What PyTorch and tensorboardX write with each graph. */
const EMPTY_PROFILES = ['step1', 'profiler'];

export const graph: PanelDefinition = {
  id: 'graph',
  title: 'Graph',
  applies: ({ attachments }) => attachments.some(({ kind }) => kind === 'graph'),
  takes: ({ tag, plugin }) =>
    GRAPH_PLUGINS.includes(plugin) || (EMPTY_PROFILES.includes(tag) && plugin === 'graph_tagged_run_metadata'),
  plainSettings: ['open'],
  element: 'tensorpane-graph',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
