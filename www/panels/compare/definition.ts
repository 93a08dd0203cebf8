import type { PanelDefinition } from '../../viewer/ui/panel.js';
import { isComparable } from '../shared/array-names.js';

export const compare: PanelDefinition = {
  id: 'compare',
  title: 'Compare',
  applies: ({ attachments }) => attachments.some(isComparable),
  plainSettings: ['metric', 'precision', 'reading'],
  element: 'tensorpane-compare',
  load: () => import('./element.js'),
  tasks: () => import('./tasks.js'),
};
