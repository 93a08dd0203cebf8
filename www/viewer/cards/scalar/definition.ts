import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const scalar: CardDefinition = {
  id: 'scalar',
  title: 'Scalars',
  kind: 'scalar',
  element: 'tensorpane-chart',
  runs: 'together',
  joinsTags: true,
};
