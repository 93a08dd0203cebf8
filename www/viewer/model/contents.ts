import type { Attachment, Catalog, RunFacts } from '../../protocol/state.js';

/** What the logs hold at one moment, as far as the model needs it. */
export interface Contents {
  catalog: Catalog;
  /** One for each run of the catalog. */
  facts: RunFacts[];
  attachments: readonly Attachment[];
  /** Whether a read was running. */
  partial: boolean;
}
