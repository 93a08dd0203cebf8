import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const audio: CardDefinition = {
  id: 'audio',
  title: 'Audio',
  kind: 'audio',
  element: 'tensorpane-audio',
  runs: { height: () => 70, perColumn: 1 },
};
