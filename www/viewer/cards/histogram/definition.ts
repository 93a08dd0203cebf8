import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const histogram: CardDefinition = {
  id: 'histogram',
  title: 'Histograms',
  kind: 'histogram',
  element: 'tensorpane-histogram',
  runs: 'apart',
};
