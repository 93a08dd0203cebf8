import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const prCurve: CardDefinition = {
  id: 'prCurve',
  title: 'PR curves',
  kind: 'prCurve',
  element: 'tensorpane-pr-curve',
  runs: 'together',
};
