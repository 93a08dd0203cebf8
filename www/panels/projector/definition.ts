import type { PanelDefinition } from '../../viewer/ui/panel.js';

export const projector: PanelDefinition = {
  id: 'projector',
  title: 'Projector',
  applies: ({ attachments }) => attachments.some(({ kind, shape }) => kind === 'embeddings' || shape?.length === 2),
  takes: ({ plugin }) => plugin === 'projector',
  plainSettings: ['name', 'method', 'metric'],
  element: 'tensorpane-projector',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
