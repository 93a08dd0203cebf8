import type { PanelDefinition } from '../../viewer/ui/panel.js';

export const graph: PanelDefinition = {
  id: 'graph',
  title: 'Graph',
  applies: ({ attachments }) => attachments.some(({ kind }) => kind === 'graph'),
  plugins: ['graphs', 'graph_keras_model', 'graph_run_metadata_graph'],
  plainSettings: ['open'],
  element: 'tensorpane-graph',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
