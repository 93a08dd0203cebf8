import type { CardDefinition } from '../model/card-definition.js';
import { audio } from './audio/definition.js';
import { histogram } from './histogram/definition.js';
import { image } from './image/definition.js';
import { prCurve } from './pr-curve/definition.js';
import { scalar } from './scalar/definition.js';
import { text } from './text/definition.js';

/** Every card, in the order of the Kind filter. */
export const CARDS: readonly CardDefinition[] = [scalar, histogram, image, audio, text, prCurve];
