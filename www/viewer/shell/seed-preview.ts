/** The groups that averaging seeds would make, shown before they are applied. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { groupBy } from '../../base/collections.js';
import { count } from '../../base/format.js';
import { sortNaturally } from '../../lib/metrics.js';
import { shortLabels } from '../model/labels.js';
import { memo } from '../model/memo.js';
import type { Run } from '../model/runs.js';
import type { SeedGroup, SeedPlan } from '../model/seeds.js';
import { Part } from '../ui/context.js';
import { define } from '../ui/define.js';
import { base } from '../ui/styles.js';
import { breakable } from './name-lines.js';

const MAX_SEEDS_NAMED = 10;

function basisOf({ groups }: SeedPlan<Run>): string {
  const compared = groups.filter(({ byHparams }) => byHparams).length;
  if (groups.length === 0) return 'No runs were found that differ only in their seed.';
  if (compared === 0) return 'Judged by names alone, since hyperparameters are missing.';
  const basis = 'Within a group, hyperparameters agree except for the seed.';
  return compared === groups.length ? basis : `${basis} Where runs have none, only names were compared.`;
}

function seedsText({ seeds }: SeedGroup<Run>): string {
  const sorted = sortNaturally(seeds);
  const more = sorted.length > MAX_SEEDS_NAMED ? ', …' : '';
  return `${sorted.length > 1 ? 'seeds' : 'seed'} ${sorted.slice(0, MAX_SEEDS_NAMED).join(', ')}${more}`;
}

interface Section {
  key: string;
  title: string;
  fullTitle?: string;
  note: unknown;
  runs: Run[];
}

function sectionsOf({ groups, alone }: SeedPlan<Run>): { grouped: Section[]; left: Section[] } {
  const sorted = sortNaturally(groups, ({ name }) => name);
  const labels = shortLabels(sorted.map(({ name }) => name));
  const isMixed = groups.some(({ byHparams }) => byHparams);
  const grouped = sorted.map((group, i) => {
    const { name, runs, seeds, byHparams } = group;
    const repeated =
      new Set(seeds).size < seeds.length ? html` · <span class="warn">a seed occurs twice</span>` : nothing;
    const note = html`${count(runs.length, 'run')} ·
    ${seedsText(group)}${isMixed && !byHparams ? ' · by name' : ''}${repeated}`;
    return { key: `group ${name}`, title: labels[i], fullTitle: name, note, runs };
  });
  const left = [...groupBy(alone, ({ reason }) => reason)].map(([reason, members]) => ({
    key: `alone ${reason}`,
    title: members.length === 1 ? members[0].run.label : count(members.length, 'run'),
    note: reason,
    runs: members.map(({ run }) => run),
  }));
  return { grouped, left };
}

@define('tensorpane-seed-preview')
export class SeedPreview extends Part {
  static override styles = [
    base,
    css`
      :host,
      section {
        display: flex;
        flex: 1;
        flex-direction: column;
        min-height: 0;
      }
      .scroll {
        padding: 8px 6px;
      }
      h3,
      p {
        margin: 0 6px 4px;
      }
      details + h3 {
        margin-top: 12px;
      }
      summary {
        padding: 3px 6px 3px 20px;
        text-indent: -14px;
        overflow-wrap: anywhere;
        cursor: pointer;
        border-radius: 5px;
      }
      summary:hover {
        background: var(--hover);
      }
      small {
        display: block;
        font-size: 12px;
        text-indent: 0;
      }
      ul {
        margin: 0 0 6px;
        padding-inline: 20px 6px;
        font-size: 12px;
        list-style: none;
        overflow-wrap: anywhere;
      }
      li {
        padding-block: 2px;
      }
      .warn {
        color: var(--warn);
      }
      .actions {
        padding: 8px 12px;
        border-top: 1px solid var(--border);
      }
      .actions button {
        justify-content: center;
      }
    `,
  ];

  @property({ attribute: false }) close: (apply: boolean) => void = () => undefined;
  @state() private opened: ReadonlySet<string> = new Set();
  @query('.actions button') private firstButton?: HTMLElement;
  private readonly sections = memo(sectionsOf);

  override focus(): void {
    void this.updateComplete.then(() => this.firstButton?.focus());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.context.link.highlight();
  }

  protected override render(): TemplateResult {
    const plan = this.context.seedPlan();
    const { grouped, left } = this.sections(plan);
    const alone = `${count(plan.alone.length, 'run stays', 'runs stay')} alone`;
    return html`<section aria-label="Groups of seeds">
      <div class="scroll" @pointerleave=${() => this.context.link.highlight()}>
        <h3>
          ${grouped.length > 0 ? count(grouped.length, 'group') : 'No groups'}${left.length > 0 ? `; ${alone}` : ''}
        </h3>
        <p class="muted">${basisOf(plan)}</p>
        ${grouped.map((section) => this.renderSection(section))}
        ${left.length > 0 && grouped.length > 0 ? html`<h3>Alone</h3>` : nothing}
        ${left.map((section) => this.renderSection(section))}
      </div>
      <div class="actions row">
        ${grouped.length > 0 ? html`<button class="primary grow" @click=${() => this.close(true)}>Apply</button>` : nothing}
        <button class="grow" @click=${() => this.close(false)}>Cancel</button>
      </div>
    </section>`;
  }

  private renderSection({ key, title, fullTitle, note, runs }: Section): TemplateResult {
    const toggle = ({ newState }: ToggleEvent) => {
      const others = [...this.opened].filter((other) => other !== key);
      this.opened = new Set(newState === 'open' ? [...others, key] : others);
    };
    const enter = ({ pointerType }: PointerEvent) => {
      if (pointerType !== 'touch') this.context.link.highlight(runs);
    };
    const isOpen = this.opened.has(key);
    return html`<details .open=${isOpen} @toggle=${toggle} @pointerenter=${enter}>
      <summary title=${fullTitle ?? nothing}>${breakable(title)} <small class="muted">${note}</small></summary>
      ${
        isOpen
          ? html`<ul>
              ${runs.map(({ id }) => html`<li>${breakable(id)}</li>`)}
            </ul>`
          : nothing
      }
    </details>`;
  }
}
