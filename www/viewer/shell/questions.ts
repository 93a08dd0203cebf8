/** The parts that answer further questions. Their code loads when one is first wanted. */
import { html, nothing } from 'lit';
import { messageOf } from '../../base/errors.js';
import type { View } from '../model/view.js';
import type { Context, Dialog } from '../ui/context.js';

export class Questions {
  private isAsked = false;

  constructor(private readonly fail: (message: string) => void) {}

  /** Elements that are on the page before their code is take it up as it comes. */
  loadFor({ moment, searchAs, scatterOf }: View, dialog: Dialog | undefined): void {
    if (this.isAsked || !(dialog || moment || scatterOf || searchAs === 'heat')) return;
    this.isAsked = true;
    import('../questions/element.js').catch((error: unknown) => {
      this.fail(`Part of the viewer could not be loaded. Reload the page. (${messageOf(error)})`);
    });
  }

  renderMoment(context: Context): unknown {
    const { moment } = context.view;
    if (!moment || context.tags.indexOf('scalar', moment.tag) === undefined) return nothing;
    return html`<tensorpane-moment role="region" aria-label="Pinned step" .context=${context}></tensorpane-moment>`;
  }

  renderDialog(context: Context | undefined, dialog: Dialog | undefined): unknown {
    if (!context || !dialog) return nothing;
    switch (dialog.name) {
      case 'derive':
        return html`<tensorpane-derive .context=${context} .tag=${dialog.tag}></tensorpane-derive>`;
      case 'scores':
        return html`<tensorpane-scores .context=${context} .tag=${dialog.tag}></tensorpane-scores>`;
      case 'run':
        return html`<tensorpane-run-dialog .context=${context} .runId=${dialog.id}></tensorpane-run-dialog>`;
      case 'views':
        return html`<tensorpane-views .context=${context} .shelf=${dialog.shelf}></tensorpane-views>`;
    }
  }
}
