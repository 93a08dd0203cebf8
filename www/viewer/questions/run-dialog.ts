/** One run's own name, colour and note, and the jobs that it is joined with. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { joining } from '../model/additions.js';
import { colorStyle, PALETTE_SIZE } from '../model/colors.js';
import type { Run } from '../model/runs.js';
import type { RunSettings } from '../model/view.js';
import { valueOf } from '../ui/context.js';
import { select } from '../ui/controls.js';
import { define } from '../ui/define.js';
import { DialogElement } from './dialog.js';

@define('tensorpane-run-dialog')
export class RunDialog extends DialogElement {
  static override styles = [
    DialogElement.styles,
    css`
      dialog {
        width: 420px;
      }
      .colors button {
        width: 28px;
        background: var(--color);
        border: 3px solid var(--surface);
        border-radius: 50%;
      }
      .colors [aria-pressed='true'] {
        box-shadow: 0 0 0 2px var(--text);
      }
      textarea {
        padding: 5px 9px;
        font: inherit;
        color: inherit;
        resize: vertical;
        background: none;
        border: 1px solid var(--border);
        border-radius: 6px;
      }
    `,
  ];

  @property() runId = '';

  protected heading(): string {
    return this.runId;
  }

  private set(changes: Omit<RunSettings, 'id'>): void {
    const { view, change } = this.context;
    const { runId: id } = this;
    const own = { ...view.runSettings.find((other) => other.id === id), ...changes, id };
    const isEmpty = !own.name && !own.note && own.color === undefined;
    change({ runSettings: [...view.runSettings.filter((other) => other.id !== id), ...(isEmpty ? [] : [own])] });
  }

  private onSubmit(event: Event): void {
    event.preventDefault();
    this.close();
  }

  private renderJoining(run: Run): unknown {
    const { view, change, additions, runs } = this.context;
    const jobs = additions.jobs.get(run.id);
    const others = runs.filter((other) => other !== run && other.id === other.name);
    if (run.id !== run.name || (others.length === 0 && !jobs)) return nothing;
    const join = (later: string) => {
      change(joining(additions, view, run.id, later));
      this.close();
    };
    const part = () => {
      change({
        joins: view.joins.filter((own) => own[0] !== jobs?.[0]),
        shown: view.others ? view.shown : [...view.shown, ...(jobs ?? [])],
      });
      this.close();
    };
    const choices = others.map(({ id, label }): [string, string] => [id, label]);
    return html`<div class="controls">
      ${select('Join with a later job', '', [['', 'Join with a later job…'], ...choices], join)}
      ${jobs ? html`<button type="button" @click=${part}>Separate the ${jobs.length} jobs</button>` : nothing}
    </div>`;
  }

  protected renderBody(): unknown {
    const { runs, view } = this.context;
    const run = runs.find(({ id }) => id === this.runId);
    if (!run) return html`<p>This run is no longer there.</p>`;
    const swatch = (color: number): TemplateResult =>
      html`<button
        type="button"
        aria-label="Colour ${color + 1}"
        aria-pressed=${color === run.color}
        .style=${colorStyle(color)}
        @click=${() => this.set({ color })}
      ></button>`;
    return html`<form class="stack" @submit=${this.onSubmit}>
      <label class="stack"
        >Name
        <input
          type="text"
          autofocus
          placeholder=${run.id}
          .value=${run.alias ?? ''}
          @input=${(event: Event) => this.set({ name: valueOf(event) || undefined })}
      /></label>
      <div class="controls colors" role="group" aria-label="Colour">
        ${Array.from({ length: PALETTE_SIZE }, (_, i) => swatch(i))}
      </div>
      ${view.groupBy === 'none' ? nothing : html`<p class="muted">While runs are grouped, they have their group's colour.</p>`}
      <label class="stack"
        >Note
        <textarea
          rows="3"
          .value=${run.note ?? ''}
          @input=${(event: Event) => this.set({ note: valueOf(event) || undefined })}
        ></textarea>
      </label>
      ${this.renderJoining(run)}
      <div class="row">
        <span class="grow muted">These are kept in the view, not in the logs.</span
        ><button class="primary">Done</button>
      </div>
    </form>`;
  }
}
