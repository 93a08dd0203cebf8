import type { PanelDefinition } from '../../viewer/ui/panel.js';
import { isSnapshot } from './files.js';

export const pipeline: PanelDefinition = {
  id: 'pipeline',
  title: 'Pipeline',
  applies: ({ attachments }) => attachments.some(isSnapshot),
  plainSettings: ['sort', 'threads'],
  element: 'tensorpane-pipeline',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
