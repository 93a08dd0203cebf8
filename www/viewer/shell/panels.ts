/** The panels that the entry point handed over, and fetching each one's code when it is first opened. */
import { css, html, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { html as staticHtml, unsafeStatic } from 'lit/static-html.js';
import { messageOf } from '../../base/errors.js';
import type { Backend } from '../../protocol/backend.js';
import type { Attachment } from '../../protocol/state.js';
import type { PanelDefinition, PanelState } from '../ui/panel.js';

let definitions: readonly PanelDefinition[] = [];

export function usePanels(panels: readonly PanelDefinition[]): void {
  definitions = panels;
}

export const viewerPanels = (): readonly PanelDefinition[] => definitions;

export const panelStyles = css`
  .fetching {
    /* Code that comes at once shows no message first. */
    animation: appear 0s 0.3s backwards;
  }
`;

export interface PanelInputs {
  files: readonly Attachment[];
  backend: Backend;
  state: PanelState;
  change(state: PanelState): void;
}

export class PanelLoader {
  private readonly asked = new Set<PanelDefinition>();
  private readonly failures = new Map<PanelDefinition, string>();

  constructor(private readonly host: ReactiveControllerHost) {}

  render(panel: PanelDefinition, { files, backend, state, change }: PanelInputs): TemplateResult {
    if (!customElements.get(panel.element)) return this.renderAbsent(panel);
    const element = unsafeStatic(panel.element);
    const changed = (event: CustomEvent<PanelState>) => change(event.detail);
    return staticHtml`<${element} .files=${files} .panel=${panel.id} .backend=${backend} .state=${state} @panelchange=${changed}></${element}>`;
  }

  private renderAbsent(panel: PanelDefinition): TemplateResult {
    if (!this.asked.has(panel)) void this.load(panel);
    const failure = this.failures.get(panel);
    if (failure === undefined) return html`<p class="empty fetching" role="status">Loading ${panel.title}…</p>`;
    const retry = () => {
      this.asked.delete(panel);
      this.host.requestUpdate();
    };
    // Some browsers remember a failed import until the page is reloaded.
    return html`<p class="notice error row" role="alert">
      <span class="grow">
        The code of the ${panel.title} panel could not be loaded. Try again, or reload the page.
        <span class="muted">${failure}</span>
      </span>
      <button @click=${retry}>Try again</button>
    </p>`;
  }

  private async load(panel: PanelDefinition): Promise<void> {
    this.asked.add(panel);
    this.failures.delete(panel);
    try {
      await panel.load();
      if (!customElements.get(panel.element)) throw new Error(`It does not define <${panel.element}>.`);
    } catch (error) {
      this.failures.set(panel, messageOf(error));
    }
    this.host.requestUpdate();
  }
}
