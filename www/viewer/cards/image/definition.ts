import type { CardDefinition } from '../../model/card-definition.js';
import './element.js';

export const image: CardDefinition = {
  id: 'image',
  title: 'Images',
  kind: 'image',
  element: 'tensorpane-images',
  runs: { height: (width) => Math.round(width / 1.2), perColumn: 2 },
};
