import type { Attachment } from '../../protocol/state.js';

export const isSnapshot = (file: Attachment): boolean => file.kind === 'pipeline';
