/** Every panel, in the order of their tabs. Workers bundle this too, so a definition imports no element and no Lit. */
import type { PanelDefinition } from '../viewer/ui/panel.js';
import { compare } from './compare/definition.js';
import { graph } from './graph/definition.js';
import { pipeline } from './pipeline/definition.js';
import { projector } from './projector/definition.js';
import { splits } from './splits/definition.js';

export const PANELS: readonly PanelDefinition[] = [graph, compare, projector, splits, pipeline];
