import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { count, formatNumber } from '../../base/format.js';
import type { Attachment } from '../../protocol/state.js';
import { define } from '../../viewer/ui/define.js';
import { Latest } from '../../viewer/ui/latest.js';
import { base } from '../../viewer/ui/styles.js';
import { isBatch } from '../shared/array-names.js';
import { analysisStyles, barCell, nonNegative, numberField, pickableRows } from '../shared/array-panel.js';
import { FilePanel } from '../shared/file-panel.js';
import { bucketChart, chartStyles, ruleText } from './chart.js';
import type { NodeRow, Regularisation, Split, SplitsAnswer } from './tasks.js';

/** How many more rows a list shows at a time. */
const PAGE = 100;

/** Where the sliders stop. Useful penalties span orders of magnitude, and a field beside each takes any other. */
const PENALTIES = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];

/** Shows why a boosted tree splits where it does, from one batch of the aggregation kernel's inputs. */
@define('tensorpane-splits')
export class SplitsPanel extends FilePanel<typeof import('./tasks.js')> {
  static override styles = [
    base,
    analysisStyles,
    chartStyles,
    css`
      .layout {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 12px;
      }
      .list {
        max-height: 292px;
        scroll-padding-top: 28px;
      }
      .list > button {
        margin: 6px 0 0 4px;
      }
      .best {
        padding: 1px 6px;
        font-size: 11px;
        color: var(--good);
        background: var(--surface);
        border: 1px solid;
        border-radius: 9px;
      }
      input[type='range'] {
        width: 120px;
      }
      @container (min-width: 760px) {
        .layout {
          grid-template-columns: repeat(2, minmax(0, 1fr));
        }
        .chart {
          grid-column: 1 / -1;
        }
      }
    `,
  ];

  @state() private nodeRows = PAGE;
  @state() private featureRows = PAGE;
  private readonly answer = new Latest<SplitsAnswer | undefined>(this);

  private get file(): Attachment | undefined {
    const batches = this.files.filter(isBatch);
    return batches.find(({ path }) => path === this.state.file) ?? batches.at(0);
  }

  private get regularisation(): Regularisation {
    const { l1, l2, treeComplexity, minNodeWeight } = this.state;
    return {
      l1: nonNegative(l1) ?? 0,
      l2: nonNegative(l2) ?? 1,
      treeComplexity: nonNegative(treeComplexity) ?? 0,
      minNodeWeight: nonNegative(minNodeWeight) ?? 0,
    };
  }

  /** A batch that is added to those already here is the one to look at. */
  private showAdded(before: readonly Attachment[]): void {
    const known = new Set(before.filter(isBatch).map(({ path }) => path));
    const added = this.files.filter(isBatch).find(({ path }) => !known.has(path));
    const isAwaited = typeof this.state.file === 'string' && !known.has(this.state.file);
    if (added && known.size > 0 && !isAwaited) this.change({ file: added.path, node: undefined, feature: undefined });
  }

  protected override updated(changed: PropertyValues<this>): void {
    if (changed.has('files')) this.showAdded(changed.get('files') ?? []);
  }

  protected override willUpdate(): void {
    const { file, regularisation, nodeRows, featureRows } = this;
    const view = {
      node: nonNegative(this.state.node),
      feature: nonNegative(this.state.feature),
      nodeRows,
      featureRows,
    };
    const key = [file?.path, file?.version, ...Object.values(regularisation), ...Object.values(view)];
    this.answer.ask(
      key,
      async (signal) => file && this.run(signal, 'splits', { path: file.path, regularisation, ...view }),
    );
  }

  protected override render(): TemplateResult {
    const { file } = this;
    if (!file) {
      return html`<p class="notice" role="status">
        Add an .npz file with node_ids, gradients, hessians, feature_indices, feature_values, feature_shape, max_splits
        and num_buckets.
      </p>`;
    }
    const { value, error, pending } = this.answer;
    return html`<div class="stack">
      <div class="heading">
        ${this.filePicker(file)}
        ${
          value
            ? html`<span class="muted">
                ${count(value.instances, 'instance')} · ${count(value.features, 'feature')} ·
                ${count(value.numBuckets, 'bucket')}
              </span>`
            : nothing
        }
      </div>
      <div class="controls">
        ${this.setting('l1', 'L1', true)} ${this.setting('l2', 'L2', true)}
        ${this.setting('treeComplexity', 'Tree complexity')} ${this.setting('minNodeWeight', 'Min. node weight')}
      </div>
      ${
        error
          ? html`<p class="notice error" role="alert">${error}</p>`
          : value
            ? html`<div class="layout" aria-busy=${pending}>
                ${this.nodes(value)}${this.features(value)}${chart(value)}
              </div>`
            : html`<p class="muted" role="status">Aggregating…</p>`
      }
    </div>`;
  }

  private filePicker(current: Attachment): TemplateResult {
    const batches = this.files.filter(isBatch);
    if (batches.length === 1) return html`<h2>${current.path}</h2>`;
    const pick = (event: Event) =>
      this.change({ file: (event.target as HTMLSelectElement).value, node: undefined, feature: undefined });
    return html`<select aria-label="Batch" @change=${pick}>
      ${batches.map(({ path }) => html`<option value=${path} .selected=${live(path === current.path)}>${path}</option>`)}
    </select>`;
  }

  private setting(name: keyof Regularisation, title: string, hasSlider = false): TemplateResult {
    const value = this.regularisation[name];
    const set = (value: number) => this.change({ [name]: value });
    const slider = html`<input
      type="range"
      aria-label=${title}
      aria-valuetext=${value}
      max=${PENALTIES.length - 1}
      .value=${String(PENALTIES.findLastIndex((stop) => stop <= value))}
      @input=${(event: Event) => set(PENALTIES[(event.target as HTMLInputElement).valueAsNumber])}
    />`;
    return html`<label><span>${title}</span>${hasSlider ? slider : nothing}${numberField(title, value, set)}</label>`;
  }

  private nodes({ nodes, nodeCount, node }: SplitsAnswer): TemplateResult {
    const highest = highestGain(nodes.map(({ best }) => best?.gain ?? 0));
    const rows = nodes.map(({ id, instances, best, isLeaf }) => ({
      name: String(id),
      label: `Node ${id}`,
      picked: id === node.id,
      pick: () => this.change({ node: id, feature: undefined }),
      cells: html`<td class="number">${instances.toLocaleString('en-US')}</td>
        <td class="number">${best && !isLeaf ? `f${best.feature} ${ruleText(best)}` : 'stays a leaf'}</td>
        <td class="number">${best ? formatNumber(best.gain) : '–'}</td>
        ${barCell(isLeaf ? 0 : best!.gain / highest)}`,
    }));
    return html`<section class="card stack">
      <div class="heading">
        <h3>Nodes</h3>
        <span class="muted">${count(nodeCount, 'occupied node')}</span>
      </div>
      <div class="scroll list">
        <table aria-label="Nodes">
          <thead>
            <tr>
              <th>Node</th>
              <th class="number">Instances</th>
              <th class="number" title="Feature ≤ bucket">Best split</th>
              <th class="number">Gain</th>
              <td></td>
            </tr>
          </thead>
          ${pickableRows(rows)}
        </table>
        ${more(nodeCount - nodes.length, 'node', () => {
          this.nodeRows += PAGE;
        })}
      </div>
    </section>`;
  }

  private features({ node, ranked, rankedCount, chosen }: SplitsAnswer): TemplateResult {
    const highest = highestGain(ranked.map(({ gain }) => gain));
    const rows = ranked.map((split) => ({
      name: String(split.feature),
      label: `Feature ${split.feature}`,
      picked: split.feature === chosen?.split.feature,
      pick: () => this.change({ node: node.id, feature: split.feature }),
      cells: html`<td class="number">
          ${isBest(split, node) ? html`<span class="best">best</span>` : nothing} ${ruleText(split)}
        </td>
        <td>${split.defaultLeft ? 'left' : 'right'}</td>
        <td class="number">${formatNumber(split.gain)}</td>
        ${barCell(Math.max(0, split.gain) / highest)}`,
    }));
    return html`<section class="card stack">
      <div class="heading">
        <h3>Features of node ${node.id}</h3>
        <span class="muted">by gain</span>
      </div>
      ${
        node.isLeaf && rows.length
          ? html`<p class="notice">No split has a positive gain, so node ${node.id} stays a leaf.</p>`
          : nothing
      }
      ${
        rows.length
          ? html`<div class="scroll list">
              <table aria-label="Features by gain">
                <thead>
                  <tr>
                    <th>Feature</th>
                    <th class="number">Bucket</th>
                    <th>Missing</th>
                    <th class="number">Gain</th>
                    <td></td>
                  </tr>
                </thead>
                ${pickableRows(rows)}
              </table>
              ${more(rankedCount - ranked.length, 'feature', () => {
                this.featureRows += PAGE;
              })}
            </div>`
          : html`<p class="muted">
              This node has no split, and stays a leaf: its hessians sum to less than the minimum node weight, every
              value is missing, or its sums are NaN.
            </p>`
      }
    </section>`;
  }
}

const isBest = (split: Split, node: NodeRow) => !node.isLeaf && split.feature === node.best?.feature;

function highestGain(gains: readonly number[]): number {
  return gains.reduce((highest, gain) => (gain > highest && gain < Infinity ? gain : highest), 0);
}

function more(left: number, noun: string, show: () => void): TemplateResult | typeof nothing {
  return left
    ? html`<button class="quiet" @click=${show}>Show more of ${count(left, `other ${noun}`)}</button>`
    : nothing;
}

function chart({ node, chosen, numBuckets }: SplitsAnswer): TemplateResult | typeof nothing {
  if (!chosen) return nothing;
  const { split, buckets } = chosen;
  return html`<section class="card stack chart">
    <div class="heading">
      <h3>Feature ${split.feature} in node ${node.id}</h3>
      <span class="muted"
        >gain ${formatNumber(split.gain)}${split.gain > 0 ? '' : ', so this split would not be made'}</span
      >
      ${isBest(split, node) ? html`<span class="best">best split</span>` : nothing}
    </div>
    ${bucketChart(split, buckets, numBuckets)}
  </section>`;
}
