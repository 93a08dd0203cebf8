import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const text: CardDefinition = {
  id: 'text',
  title: 'Text',
  kind: 'text',
  element: 'tensorpane-text',
  runs: 'apart',
};
