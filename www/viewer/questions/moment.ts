/** The panel under the charts for a pinned step: each line's value there, and what else was unusual. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import { parseTypedNumber } from '../../base/typed-number.js';
import { colorStyle, runColor } from '../model/colors.js';
import { differenceFrom } from '../model/derived.js';
import { withDerived } from '../model/derived-view.js';
import { exactly } from '../model/patterns.js';
import { hasTag, type Run } from '../model/runs.js';
import type { Moment } from '../model/view.js';
import { Part, valueOf } from '../ui/context.js';
import { select } from '../ui/controls.js';
import { define } from '../ui/define.js';
import { iconButton } from '../ui/icons.js';
import { Latest } from '../ui/latest.js';
import { base } from '../ui/styles.js';
import { loadReadings, loadSuspects, type Reading, type Suspects } from './moment-data.js';
import { sparkline } from './sparkline.js';

const MOST_RUNS_OFFERED = 200;

/** With the fewest digits that give it back, as a float32 if it is one. */
function exactText(value: number): string {
  if (!Number.isFinite(value)) return formatNumber(value);
  if (Math.fround(value) !== value || Number.isInteger(value)) return String(value);
  const texts = Array.from({ length: 9 }, (_, i) => Number(value.toPrecision(i + 1)));
  return String(texts.find((short) => Math.fround(short) === value) ?? value);
}

@define('tensorpane-moment')
export class MomentPanel extends Part {
  static override styles = [
    base,
    css`
      :host {
        display: flex;
        flex: none;
        flex-direction: column;
        height: min(290px, 42%);
        background: var(--surface);
        border-top: 1px solid var(--border);
      }
      header {
        padding: 6px 6px 6px 12px;
      }
      header h3 {
        flex: 0 1 auto;
      }
      .step {
        flex: none;
        width: 90px;
      }
      .note {
        max-width: 380px;
        margin-inline-start: auto;
      }
      .parts {
        display: grid;
        flex: 1;
        grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
        gap: 16px;
        min-height: 0;
        padding: 0 12px;
      }
      table {
        width: 100%;
      }
      th,
      td {
        padding: 2px 6px;
      }
      tbody th {
        width: 100%;
        max-width: 0;
        color: inherit;
      }
      td button {
        height: 22px;
        font-size: 12px;
      }
      .about {
        flex-wrap: wrap;
        min-height: 28px;
      }
      ol {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(170px, 1fr));
        gap: 6px;
        margin: 6px 0;
        padding: 0;
        list-style: none;
      }
      li button {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 0;
        width: 100%;
        height: auto;
        padding: 4px 8px;
        font-size: 12px;
        text-align: start;
      }
      li .tag {
        direction: rtl;
        text-align: left;
      }
      .sparkline {
        width: 100%;
        height: 44px;
      }
      @container pane (max-width: 900px) {
        .parts {
          display: flex;
          flex-direction: column;
          gap: 4px;
          overflow: auto;
        }
        .parts > * {
          flex: none;
        }
        section {
          order: -1;
        }
      }
    `,
  ];

  private readonly readings = new Latest<Reading[]>(this);
  private readonly suspects = new Latest<Suspects & { moment: Moment; run: Run }>(this);

  /** Those that are drawn and have the tag. */
  private runsAt({ tag }: Moment): Run[] {
    const { drawnRuns, tags } = this.context;
    return drawnRuns.map(({ runs }) => runs[0]).filter((run) => hasTag(run, tags.indexOf('scalar', tag)));
  }

  private runAt(moment: Moment): Run | undefined {
    const runs = this.runsAt(moment);
    return runs.find(({ id }) => id === moment.run) ?? runs.at(0);
  }

  protected override willUpdate(): void {
    const { context } = this;
    const { backend, revision, drawn, view } = context;
    const { moment } = view;
    if (!moment) return;
    this.readings.ask([backend, revision, drawn, moment, view.charts, view.center, view.iqm], (signal) =>
      loadReadings(context, moment, signal),
    );
    const run = this.runAt(moment);
    if (!run) return this.suspects.forget();
    this.suspects.ask([backend, revision, run, moment], async (signal) => ({
      ...(await loadSuspects(context, moment, run, signal)),
      moment,
      run,
    }));
  }

  private renderHeader(moment: Moment): TemplateResult {
    const { view, change } = this.context;
    const { step, tag } = moment;
    const moveTo = (event: Event) => change({ moment: { ...moment, step: parseTypedNumber(valueOf(event)) ?? step } });
    const annotate = (event: Event) => {
      const text = valueOf(event).trim();
      change({ marks: [...view.marks.filter((mark) => mark.step !== step), ...(text ? [{ step, text }] : [])] });
    };
    const note = view.marks.find((mark) => mark.step === step)?.text ?? '';
    return html`<header class="row">
      <h3 class="clip" title=${tag}>${tag} at step</h3>
      <input
        class="step"
        type="text"
        inputmode="decimal"
        aria-label="Pinned step"
        .value=${String(step)}
        @change=${moveTo}
      />
      <input
        class="note grow"
        type="text"
        aria-label="Note on this step"
        placeholder="Mark this step with a note"
        .value=${this.matches(':focus-within') ? note : live(note)}
        @change=${annotate}
      />
      ${iconButton('close', 'Unpin the step', () => change({ moment: null }))}
    </header>`;
  }

  private renderReading(
    { label, fullName, color, point, runs: [run], lines: [line], cardTag: { tag } }: Reading,
    step: number,
  ): TemplateResult {
    const { view, change, additions, drawnRuns } = this.context;
    const canBeBaseline =
      'run' in line && run.id === run.name && !additions.expressions.has(tag) && drawnRuns.length > 1;
    const subtract = () => change(withDerived(view, differenceFrom(run.id, run.label, tag)));
    return html`<tr>
      <th scope="row" title=${fullName}>
        <span class="row"
          ><span class="swatch" .style=${colorStyle(color)}></span><span class="clip">${label}</span></span
        >
      </th>
      <td class="number">${point ? exactText(point.value) : html`<span class="muted">no data here</span>`}</td>
      <td class="number muted">${point && point.step !== step ? `at ${formatNumber(point.step, 15)}` : ''}</td>
      <td>
        ${canBeBaseline ? html`<button class="quiet" title="Chart each run's difference from ${label}" aria-label="Difference from ${label}" @click=${subtract}>Difference</button>` : nothing}
      </td>
    </tr>`;
  }

  private renderSuspects({
    found,
    curves,
    range,
    moment,
    run,
  }: Suspects & { moment: Moment; run: Run }): TemplateResult {
    const { ink, change } = this.context;
    const color = runColor(run.color, ink.dark);
    const tile = (tag: string, index: number, caption: string) =>
      html`<li>
        <button title="Show the chart of ${tag}" @click=${() => change({ search: exactly([tag]) })}>
          <strong class="tag clip"><bdi>${tag}</bdi></strong
          ><span class="muted clip">${caption}</span>
          ${sparkline([{ points: curves[index], color }], range, moment.step)}
        </button>
      </li>`;
    const shown = found.slice(0, curves.length - 1);
    const caption = (score: number, step: number) =>
      `${formatNumber(Math.round(score))}× the usual, at ${formatNumber(step, 15)}`;
    return html`<ol aria-label="Unusual tags">
        ${shown.map(({ tag, score, step }, i) => tile(tag, i + 1, caption(score, step)))}
        ${tile(moment.tag, 0, 'the pinned line')}
      </ol>
      ${found.length > shown.length ? html`<button @click=${() => change({ search: exactly(found.map(({ tag }) => tag)) })}>Show all ${found.length}</button>` : nothing}`;
  }

  private get verdict(): string {
    const { value, error, pending } = this.suspects;
    if (error) return error;
    if (!value || (pending && value.moment !== this.context.view.moment)) return 'Looking at the other tags of';
    const { length } = value.found;
    return length === 0
      ? 'No other tag is unusual here in'
      : `${count(length, 'other tag is', 'other tags are')} unusual here in`;
  }

  protected override render(): unknown {
    const { view, change } = this.context;
    const { moment } = view;
    if (!moment) return nothing;
    const run = this.runAt(moment);
    const runs = new Set([...this.runsAt(moment).slice(0, MOST_RUNS_OFFERED), ...(run ? [run] : [])]);
    const choices = Array.from(runs, ({ id, label }): [string, string] => [id, label]);
    const { value, error } = this.readings;
    return html`${this.renderHeader(moment)}
      <div class="parts">
        <div class="scroll" tabindex="0">
          ${error ? html`<p class="notice error">${error}</p>` : nothing}
          <table aria-label="Values at the pinned step">
            <thead>
              <tr>
                <th scope="col">Line</th>
                <th scope="col" class="number">Unsmoothed</th>
                <td colspan="2"></td>
              </tr>
            </thead>
            <tbody>
              ${value?.map((reading) => this.renderReading(reading, moment.step))}
            </tbody>
          </table>
        </div>
        <section class="scroll" ?hidden=${!run}>
          <div class="about row">
            <span role="status">${this.verdict}</span>
            ${select('Run to explain', run?.id ?? '', choices, (id) => change({ moment: { ...moment, run: id } }))}
          </div>
          ${this.suspects.value ? this.renderSuspects(this.suspects.value) : nothing}
        </section>
      </div>`;
  }
}
