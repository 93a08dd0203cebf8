/** A card of samples, such as images: the runs side by side at one step. */
import { css, type CSSResultGroup, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Series } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import type { Subject } from '../../model/groups.js';
import { Latest } from '../../ui/latest.js';
import { runLabel } from '../../ui/run-label.js';
import { CardElement, runsWith } from './card.js';
import type { SampleAddress } from './sample.js';
import { absence, type Logged, type Shown, Stepper, stepText } from './stepper.js';

/** A step's samples are shown this many at a time. */
const PAGE = 9;

export abstract class MediaCard<Media extends { count: number }> extends CardElement {
  static override styles: CSSResultGroup = [
    CardElement.styles,
    css`
      /* Unlike hidden, this lets the slider stick to the grid that scrolls. */
      :host {
        overflow: clip;
      }
      /* With many runs, a card is taller than the screen. */
      .stepper {
        position: sticky;
        bottom: 0;
        padding-top: 6px;
        margin-top: -6px;
        background: var(--surface);
      }
      .body {
        display: grid;
        grid-auto-rows: minmax(130px, 1fr);
        grid-template-columns: repeat(var(--columns, 1), minmax(0, 1fr));
        gap: 8px 12px;
      }
      figure {
        display: flex;
        flex-direction: column;
        gap: 4px;
        margin: 0;
      }
      figure.dimmed {
        opacity: 0.3;
      }
      figcaption {
        font-size: 12px;
        color: var(--muted);
        white-space: nowrap;
      }
      figcaption button {
        height: 18px;
      }
      .absent::first-letter {
        text-transform: uppercase;
      }
      .samples {
        display: grid;
        flex: 1;
        grid-auto-rows: minmax(0, 1fr);
        grid-template-columns: repeat(var(--across), minmax(0, 1fr));
        gap: 4px;
        min-height: 0;
      }
    `,
  ];

  private readonly data = new Latest<Stepper<Media>>(this);
  @state() private page = 0;

  protected abstract read(run: RunRef, signal: AbortSignal): Promise<Series<Media[]>>;
  protected abstract renderSample(address: SampleAddress, media: Media): unknown;
  /** How many of this many samples stand in a row. */
  protected abstract across(samples: number): number;
  /** What stands above the slider of steps. */
  protected renderControls?(): unknown;
  /** What lies over the card, such as a dialog. */
  protected renderOverlay?(stepper: Stepper<Media>): unknown;

  protected override willUpdate(): void {
    const { backend, drawnRuns } = this.context;
    const revision = this.context.revisionOf(drawnRuns, [this.card.path]);
    this.data.ask([backend, revision, drawnRuns, this.everyPoint], (signal) =>
      Stepper.load(runsWith(this.context, this.card), this.everyPoint, (subject) =>
        this.read(this.specOf(subject), signal),
      ),
    );
  }

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected address(subject: Subject, { index, step, wallTime }: Logged<Media>, sample: number): SampleAddress {
    return {
      backend: this.context.backend,
      run: this.specOf(subject),
      label: subject.fullName,
      tag: this.card.path,
      index,
      step,
      wallTime,
      sample,
    };
  }

  private renderRun(shown: Shown<Media>, statesStep: boolean): TemplateResult {
    const { subject, record } = shown;
    const { link } = this.context;
    const total = record?.value.count ?? 0;
    const first = (this.page % Math.max(1, Math.ceil(total / PAGE))) * PAGE;
    const samples = Array.from({ length: Math.min(PAGE, total - first) }, (_, i) => first + i);
    const content =
      record && total > 0
        ? samples.map((sample) => this.renderSample(this.address(subject, record, sample), record.value))
        : html`<span class="absent muted">${record ? 'no samples' : absence(shown)}</span>`;
    return html`<figure class=${link.runs.size > 0 && !link.includes(subject.runs) ? 'dimmed' : ''}>
      <figcaption class="row">
        ${runLabel(subject)}
        ${total > PAGE ? html`<button class="quiet" title="Next samples" @click=${this.nextPage}>${first + 1}–${first + samples.length} of ${total} ›</button>` : nothing}
        ${statesStep ? html`<span class="at">${record ? `at step ${stepText(record.step)}` : nothing}</span>` : nothing}
      </figcaption>
      <div class="samples" .style=${`--across:${this.across(samples.length)}`}>${content}</div>
    </figure>`;
  }

  private nextPage(): void {
    this.page++;
  }

  protected renderBody(): unknown {
    const { value, error } = this.data;
    if (!value) return error ? html`<p class="empty">${error}</p>` : nothing;
    const shown = value.at(this.settings.step);
    const slider = value.slider(this.card.path, this.settings.step, (step) => this.set({ step }));
    const tiles = repeat(
      shown,
      ({ subject }) => subject.fullName,
      (run) => this.renderRun(run, !value.isAligned),
    );
    return html`<div class="body">${tiles}</div>
      ${this.renderControls?.()} ${slider} ${this.renderRestartNotes(value.counts)} ${this.renderOverlay?.(value)}`;
  }
}
