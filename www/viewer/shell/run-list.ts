/** The runs, in their groups: select, highlight, or show one alone. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Subject } from '../model/groups.js';
import { memo } from '../model/memo.js';
import type { Run } from '../model/runs.js';
import { toggled } from '../model/view.js';
import { Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { icon } from '../ui/icons.js';
import { NameTip } from '../ui/name-tip.js';
import { base } from '../ui/styles.js';
import { Viewport } from '../ui/viewport.js';
import { fitNames, measureNames, nameRows } from './name-fit.js';
import { selectBox, selectBoxStyles } from './select-box.js';

/** By the number of lines. */
const ROW_HEIGHTS = [26, 38, 53];

/** What is wrong with a run, or with some of a group's. */
function renderState(runs: readonly Run[], isGroup: boolean): unknown {
  const damaged = runs.find(({ damage }) => damage !== undefined);
  if (damaged) {
    const about = `Damage in ${damaged.id}: ${damaged.damage}`;
    return html`<span class="state damaged" role="img" aria-label=${about} title=${about}>${icon('warning')}</span>`;
  }
  const [{ tags, hparams }] = runs;
  if (isGroup || tags.length > 0) return nothing;
  return html`<span class="state muted">${hparams.size > 0 ? 'no curves' : 'no data yet'}</span>`;
}

@define('tensorpane-run-list')
export class RunList extends Part {
  static override styles = [
    base,
    selectBoxStyles,
    NameTip.styles,
    css`
      :host {
        display: block;
        overflow: hidden auto;
        scrollbar-width: thin;
      }
      ul {
        margin: 0;
        padding-inline: 6px;
        list-style: none;
      }
      li {
        position: relative;
        height: var(--row);
        padding-inline: 6px 0;
        border-radius: 5px;
      }
      li.member {
        padding-inline-start: 24px;
      }
      li.lit {
        background: var(--hover);
      }
      li button,
      li button:hover {
        height: 24px;
        padding: 0 3px;
        background: none;
        border: 0;
      }
      .name {
        position: relative;
      }
      .group .name {
        font-weight: 600;
      }
      .off .name {
        color: var(--muted);
      }
      .tall .name {
        height: 100%;
        font-size: 12px;
        line-height: 15px;
      }
      .tall .clip {
        max-height: calc(var(--row) - 8px);
        text-align: start;
        white-space: pre-line;
        word-break: break-all;
      }
      .hint {
        position: absolute;
        inset-inline-end: 0;
        display: none;
        padding: 2px 6px;
        background: color-mix(in srgb, var(--text) 6%, var(--surface));
        border-radius: 4px;
        font-size: 11px;
        font-weight: 400;
        color: var(--accent);
      }
      .name:is(:hover, :focus-visible, [aria-pressed='true']) .hint {
        display: block;
      }
      /* It lies over the name, which would otherwise be cut whenever it is pointed at. */
      li:not(:has(.state)) button.edit {
        position: absolute;
        inset-inline-end: 0;
        background: color-mix(in srgb, var(--text) 6%, var(--surface));
      }
      li:not(:hover, :focus-within) .edit {
        display: none;
      }
      li:has(.edit):not(:has(.state)) .hint {
        inset-inline-end: 24px;
      }
      .state {
        display: flex;
        flex: none;
        padding-inline-end: 6px;
        font-size: 11px;
      }
      .damaged {
        color: var(--warn);
      }
      [aria-expanded='false'] .icon {
        rotate: -90deg;
      }
    `,
  ];

  @state() private folded: string[] = [];
  private readonly viewport = new Viewport(this, () => this);
  private readonly names = new NameTip(this);
  private readonly rows = memo(nameRows);
  private readonly sizes = memo(measureNames);
  private readonly fit = memo(fitNames);

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { listed, link, runs, ink } = this.context;
    const rows = this.rows(listed, this.folded);
    const { lines, textOf } = this.fit(this.sizes(rows, ink.font), this.viewport.width || Infinity);
    const height = ROW_HEIGHTS[lines - 1];
    const [from, to] = this.viewport.rows(rows.length, height);
    if (rows.length === 0)
      return html`<p class="empty">${runs.length > 0 ? 'No run passes the filters.' : 'No runs.'}</p>`;
    const leave = () => link.highlight();
    return html`<ul
        aria-label="Runs"
        class=${lines > 1 ? 'tall' : ''}
        .style=${`--row:${height}px;padding-block:${from * height}px ${(rows.length - to) * height + 8}px`}
        @pointerleave=${leave}
        @focusout=${leave}
      >
        ${repeat(
          rows.slice(from, to),
          ({ subject }) => `${subject.isGroup} ${subject.fullName}`,
          ({ subject, member }, i) => this.renderRow(subject, textOf(subject, from + i), member),
        )}
      </ul>
      ${this.names.render()}`;
  }

  private renderRow({ fullName, color, runs, isGroup }: Subject, text: string, member: boolean): TemplateResult {
    const { context } = this;
    const { link, view, selected } = context;
    const isAlone = view.solo.length === runs.length && runs.every(({ id }) => view.solo.includes(id));
    const solo = () => context.change({ solo: isAlone ? [] : runs.map(({ id }) => id) });
    const lit = runs.every(({ id }) => link.runs.has(id));
    const classes = [
      'row',
      isGroup && 'group',
      member && 'member',
      lit && 'lit',
      !runs.some((run) => selected.has(run)) && 'off',
    ];
    const enter = (event: PointerEvent) => {
      if (event.pointerType !== 'touch') link.highlight(runs);
    };
    const focus = ({ target }: { target: Element }) => {
      if (target.matches(':focus-visible')) link.highlight(runs);
    };
    const { id, stepName, alias, note }: Partial<Run> = isGroup ? {} : runs[0];
    const title = [fullName, stepName && `x: ${stepName}`, note].filter(Boolean).join('\n');
    const openDialog = () => context.show({ name: 'run', id: id ?? '' });
    const onKey = ({ key }: KeyboardEvent) => {
      if (key === 'F2' && !isGroup) openDialog();
    };
    const edit = html`<button
      class=${note ? 'quiet' : 'quiet edit'}
      tabindex="-1"
      aria-label="Edit ${fullName}"
      title=${note || 'Rename, recolour, annotate or join (F2)'}
      @click=${openDialog}
    >
      ${icon(note ? 'note' : 'edit')}
    </button>`;
    const fold = () => {
      this.folded = toggled(this.folded, fullName);
    };
    return html`<li
      class=${classes.filter(Boolean).join(' ')}
      data-full-name=${fullName}
      @pointerenter=${enter}
      @focusin=${focus}
      @keydown=${onKey}
    >
      ${selectBox(context, runs, fullName, color)}
      <button
        class="name grow"
        title=${title}
        aria-label="Show only ${fullName}"
        aria-pressed=${isAlone}
        @click=${solo}
      >
        <span class="clip">${alias ?? text}</span><span class="hint">${isAlone ? 'back' : 'only'}</span>
      </button>
      ${renderState(runs, isGroup)} ${isGroup ? nothing : edit}
      ${isGroup ? html`<button class="quiet" aria-label="${runs.length} in ${fullName}" aria-expanded=${!this.folded.includes(fullName)} @click=${fold}>${runs.length}${icon('chevron')}</button>` : nothing}
    </li>`;
  }
}
