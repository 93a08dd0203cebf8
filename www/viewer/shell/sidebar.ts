/** Everything about which runs are drawn: filters, grouping and the list. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { count } from '../../base/format.js';
import { sleep } from '../../base/sleep.js';
import { BAND_NAMES } from '../charts/scalar-notes.js';
import { mistakeIn } from '../model/conditions.js';
import { facetingBy, facetKeys } from '../model/facets.js';
import { hparamText } from '../model/hparams.js';
import { isWorthOffering } from '../model/seeds.js';
import { bandOf, centerOf, type Condition, type View, withCenter } from '../model/view.js';
import { Part, valueOf } from '../ui/context.js';
import { choicesOf, select } from '../ui/controls.js';
import { define } from '../ui/define.js';
import { icon, iconButton } from '../ui/icons.js';
import '../ui/menu.js';
import { picker } from '../ui/picker.js';
import { base } from '../ui/styles.js';
import { brushListStyles, renderBrushes } from './brush-list.js';
import './run-list.js';
import './seed-preview.js';
import { selectBox, selectBoxStyles } from './select-box.js';

const GROUPINGS = {
  none: 'No grouping',
  seed: 'Group seeds',
  folder: 'Group by parent folder',
  regex: 'Group by regular expression',
};
const CENTERS = { mean: 'Mean', median: 'Median', iqm: 'Interquartile mean', each: 'Each run' };
const MAX_SUGGESTIONS = 100;
const OPERATORS = (['=', '≠', '≤', '≥'] as const).map((op): [Condition['op'], string] => [op, op]);

@define('tensorpane-sidebar')
export class Sidebar extends Part {
  static override styles = [
    base,
    selectBoxStyles,
    brushListStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      .stack {
        gap: 6px;
        padding: 10px 12px 2px;
      }
      .row > select {
        flex: auto;
        min-width: 0;
      }
      .condition > select {
        flex: none;
      }
      .condition > input {
        width: 84px;
      }
      .all {
        gap: 9px;
        height: 28px;
      }
      .mistake {
        color: var(--bad);
      }
      .offer,
      .stack > .quiet {
        justify-content: center;
      }
      tensorpane-run-list {
        flex: 1;
      }
    `,
  ];

  /** Grouping by seed was asked for, and is shown but not yet applied. */
  @state() private previewing = false;
  @query('tensorpane-seed-preview') private preview?: HTMLElement;
  @query('select[aria-label=Grouping]') private grouping?: HTMLElement;
  /** The index of a condition that was just added. Its value is what the user types next. */
  private added: number | undefined;

  /** The first render of the whole workspace would otherwise be one long task. */
  protected override async scheduleUpdate(): Promise<void> {
    if (!this.hasUpdated) await sleep();
    await super.scheduleUpdate();
  }

  protected override willUpdate(): void {
    if (this.context.view.groupBy === 'seed') this.previewing = false;
  }

  protected override updated(): void {
    if (this.added === undefined) return;
    const field = this.renderRoot.querySelectorAll<HTMLElement>('.condition input')[this.added];
    if (!field) return;
    this.added = undefined;
    field.focus();
  }

  private addCondition(key: string): void {
    const { view, change } = this.context;
    this.added = view.conditions.length;
    change({ conditions: [...view.conditions, { key, op: '=', value: '' }] });
  }

  private async offerSeeds(): Promise<void> {
    this.previewing = true;
    await this.updateComplete;
    this.preview?.focus();
  }

  private readonly closePreview = (apply: boolean): void => {
    this.grouping?.focus();
    this.previewing = false;
    if (apply) this.context.change({ groupBy: 'seed', groupKey: '', seedGroups: [] });
  };

  private onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape' && this.previewing) this.closePreview(false);
  }

  protected override render(): TemplateResult {
    const { context } = this;
    const { view, change, runs, hparams, filterError, groupError } = context;
    const text = (key: 'runFilter' | 'groupKey', label: string, placeholder: string, error: string | undefined) =>
      html`<input
        type="search"
        class="grow"
        aria-label=${label}
        placeholder=${placeholder}
        spellcheck="false"
        aria-invalid=${error !== undefined}
        title=${error ?? nothing}
        .value=${live(view[key])}
        @input=${(event: Event) => change({ [key]: valueOf(event) })}
      />`;
    const keys = () =>
      picker(
        'Find a hyperparameter',
        hparams.toSorted((a, b) => Number(b.differs) - Number(a.differs)).map(({ key }) => key),
        [],
        (key) => this.addCondition(key),
        true,
      );
    const { previewing } = this;
    const preview = html`<tensorpane-seed-preview
      .context=${context}
      .close=${this.closePreview}
      @keydown=${this.onKey}
    ></tensorpane-seed-preview>`;
    return html`<div class="stack" @keydown=${this.onKey}>
        <div class="row">
          ${text('runFilter', 'Filter runs', 'Filter runs (regex)', filterError)}
          ${hparams.length > 0 ? html`<tensorpane-menu label="Filter by hyperparameter" .face=${icon('filter')} .content=${keys}></tensorpane-menu>` : nothing}
        </div>
        ${view.conditions.map((condition, i) => this.renderCondition(condition, i))} ${renderBrushes(context)}
        ${runs.length > 1 || view.groupBy !== 'none' ? this.renderGrouping() : nothing}
        ${view.groupBy === 'regex' && !previewing ? text('groupKey', 'Grouping expression', 'Such as lr=([^/]+)', groupError) : nothing}
        ${previewing ? nothing : [view.groupBy === 'none' ? this.renderOffer() : this.renderCombining(), this.renderFacets(), this.renderCount()]}
      </div>
      ${previewing ? preview : html`<tensorpane-run-list .context=${context}></tensorpane-run-list>`}`;
  }

  private renderOffer(): unknown {
    const plan = this.context.seedPlan();
    if (!isWorthOffering(plan)) return nothing;
    return html`<button class="offer" @click=${this.offerSeeds}>
      Average seeds into ${count(plan.groups.length, 'group')}
    </button>`;
  }

  private renderCombining(): TemplateResult {
    const { view, change } = this.context;
    const bands = choicesOf({
      ...BAND_NAMES,
      std: '± std. deviation',
      stderr: '± std. error',
      bootstrap: '95% interval',
    });
    const setCenter = (center: keyof typeof CENTERS) => change(withCenter(center));
    const setBand = (band: keyof typeof BAND_NAMES) =>
      change(band === 'bootstrap' ? { bootstrap: true } : { band, bootstrap: false });
    return html`<div class="row">
      ${select('Line of each group', view.center === 'each' ? 'each' : centerOf(view), choicesOf(CENTERS), setCenter)}
      ${view.center === 'each' ? nothing : select('Band', bandOf(view), bands, setBand)}
    </div>`;
  }

  private renderFacets(): unknown {
    const { context } = this;
    const { view, change } = context;
    const keys = facetKeys(context).filter(
      (key) => view.groupBy !== 'hparam' || key !== view.groupKey || key === view.facetBy,
    );
    if (keys.length === 0 || (view.groupBy === 'none' && !view.facetBy)) return nothing;
    const choices = keys.map((key): [string, string] => [key, `A chart for each ${key}`]);
    const set = (key: string) => change(facetingBy(context, view, key));
    return select('Charts of each tag', view.facetBy, [['', 'All in one chart'], ...choices], set);
  }

  private renderCount(): TemplateResult {
    const { listed, drawnRuns, runs } = this.context;
    const all = listed.flatMap(({ runs }) => runs);
    return html`<label class="all muted"
      >${selectBox(this.context, all, 'All listed runs')} ${drawnRuns.length.toLocaleString('en-US')} of
      ${count(runs.length, 'run')}</label
    >`;
  }

  private renderGrouping(): TemplateResult {
    const { view, hparams, change } = this.context;
    const keys = hparams.filter(({ key, differs }) => differs || (view.groupBy === 'hparam' && key === view.groupKey));
    const choices = [
      ...choicesOf<string>(GROUPINGS),
      ...keys.map(({ key }): [string, string] => [`hparam:${key}`, `Group by ${key}`]),
    ];
    const applied = view.groupBy === 'hparam' ? `hparam:${view.groupKey}` : view.groupBy;
    return select('Grouping', this.previewing ? 'seed' : applied, choices, (choice) => {
      const [groupBy, ...key] = choice.split(':');
      this.previewing = groupBy === 'seed';
      if (!this.previewing) change({ groupBy: groupBy as View['groupBy'], groupKey: key.join(':') });
    });
  }

  private renderCondition({ key, op, value }: Condition, index: number): TemplateResult {
    const { view, hparams, change } = this.context;
    const edit = (changes: Partial<Condition>) =>
      change({ conditions: view.conditions.with(index, { key, op, value, ...changes }) });
    const values = hparams.find((column) => column.key === key)?.values ?? [];
    const mistake = mistakeIn(value, values);
    return html`<div class="row condition">
        <span class="grow clip" title=${key}>${key}</span>
        ${select(`Comparison for ${key}`, op, OPERATORS, (op) => edit({ op }))}
        <input
          type="text"
          aria-label="Value of ${key}"
          placeholder="any"
          spellcheck="false"
          autocapitalize="off"
          aria-invalid=${mistake !== undefined}
          list="values-${index}"
          .value=${live(value)}
          @input=${(event: Event) => edit({ value: valueOf(event) })}
        />
        <datalist id="values-${index}">
          ${values.slice(0, MAX_SUGGESTIONS).map((value) => html`<option value=${hparamText(value)}></option>`)}
        </datalist>
        ${iconButton('close', `Remove the filter on ${key}`, () => change({ conditions: view.conditions.toSpliced(index, 1) }))}
      </div>
      ${mistake ? html`<small class="mistake" role="status">${mistake}</small>` : nothing}`;
  }
}
