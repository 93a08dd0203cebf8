/** The runs, in their groups: select, highlight, or show one alone. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { shortened } from '../../base/format.js';
import { alone, type Subject } from '../model/groups.js';
import { memo } from '../model/memo.js';
import type { Run } from '../model/runs.js';
import { toggled } from '../model/view.js';
import { Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { icon } from '../ui/icons.js';
import { base } from '../ui/styles.js';
import { Viewport } from '../ui/viewport.js';
import { selectBox, selectBoxStyles } from './select-box.js';

/** Rows have two lines if any name is longer than one. */
const LINE_LETTERS = 30;
const MAX_LETTERS = 58;

/** A long name breaks after its folder if both parts then fit. */
function inLines(name: string): string {
  const cut = name.lastIndexOf('/') + 1;
  const fits = name.length > LINE_LETTERS && cut <= LINE_LETTERS && name.length - cut <= LINE_LETTERS;
  return fits ? `${name.slice(0, cut)}\n${name.slice(cut)}` : shortened(name, MAX_LETTERS);
}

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
        max-height: 30px;
        text-align: start;
        white-space: pre-line;
        text-wrap: balance;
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
  private readonly rows = memo((listed: readonly Subject[], folded: string[]) =>
    listed.flatMap((subject) => {
      const members = subject.isGroup && !folded.includes(subject.label) ? subject.runs : [];
      return [
        { subject, member: false },
        ...members.map((run) => ({ subject: alone(run, subject.color), member: true })),
      ];
    }),
  );

  protected override onHighlight(): void {
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { listed, link, runs } = this.context;
    const rows = this.rows(listed, this.folded);
    const tall = rows.some(({ subject }) => subject.label.length > LINE_LETTERS);
    const height = tall ? 38 : 26;
    const [from, to] = this.viewport.rows(rows.length, height);
    if (rows.length === 0)
      return html`<p class="empty">${runs.length > 0 ? 'No run passes the filters.' : 'No runs.'}</p>`;
    const leave = () => link.highlight();
    return html`<ul
      aria-label="Runs"
      class=${tall ? 'tall' : ''}
      .style=${`--row:${height}px;padding-block:${from * height}px ${(rows.length - to) * height + 8}px`}
      @pointerleave=${leave}
      @focusout=${leave}
    >
      ${repeat(
        rows.slice(from, to),
        ({ subject }) => `${subject.isGroup} ${subject.label}`,
        ({ subject, member }) => this.renderRow(subject, member),
      )}
    </ul>`;
  }

  private renderRow({ label, color, runs, isGroup }: Subject, member: boolean): TemplateResult {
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
    const { stepName } = runs[0];
    const title = isGroup || stepName === undefined ? label : `${label}\nx: ${stepName}`;
    const fold = () => {
      this.folded = toggled(this.folded, label);
    };
    return html`<li class=${classes.filter(Boolean).join(' ')} @pointerenter=${enter} @focusin=${focus}>
      ${selectBox(context, runs, label, color)}
      <button class="name grow" title=${title} aria-label="Show only ${label}" aria-pressed=${isAlone} @click=${solo}>
        <span class="clip">${inLines(label)}</span><span class="hint">${isAlone ? 'back' : 'only'}</span>
      </button>
      ${renderState(runs, isGroup)}
      ${isGroup ? html`<button class="quiet" aria-label="${runs.length} in ${label}" aria-expanded=${!this.folded.includes(label)} @click=${fold}>${runs.length}${icon('chevron')}</button>` : nothing}
    </li>`;
  }
}
