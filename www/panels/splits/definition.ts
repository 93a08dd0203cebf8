import type { PanelDefinition } from '../../viewer/ui/panel.js';
import { isBatch } from '../shared/array-names.js';

export const splits: PanelDefinition = {
  id: 'splits',
  title: 'Splits',
  applies: ({ attachments }) => attachments.some(isBatch),
  element: 'tensorpane-splits',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
