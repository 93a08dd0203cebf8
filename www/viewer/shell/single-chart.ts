/** `<tensor-chart>`: one scalar chart, for dashboards. */
import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { parseTypedNumber } from '../../base/typed-number.js';
import { scalar } from '../cards/scalar/definition.js';
import { X_NAMES } from '../charts/scalar-notes.js';
import { newCard } from '../model/cards.js';
import type { View } from '../model/view.js';
import { define } from '../ui/define.js';
import { InkProbe } from '../ui/ink-probe.js';
import { base, theme } from '../ui/styles.js';
import type { TensorChartElement } from './elements.js';
import { Root } from './root.js';

@define('tensor-chart')
export class SingleChart extends Root implements TensorChartElement {
  static override styles = [
    theme,
    base,
    InkProbe.styles,
    css`
      :host {
        position: relative;
        display: block;
        height: 100%;
        /* Where it is known, this also fills a row of a flex box whose height comes from elsewhere. */
        height: stretch;
        /* Or the default size would keep it from shrinking in a flex box or a grid. */
        min-width: 0;
        min-height: 0;
        contain: size;
        contain-intrinsic-size: 480px 300px;
      }
      :host([hidden]) {
        display: none;
      }
      tensorpane-chart,
      .card {
        position: absolute;
        inset: 0;
      }
      .card {
        display: grid;
        place-content: center;
      }
    `,
  ];

  @property() tag = '';
  @property() runs = '';
  @property() x = 'step';
  @property() smoothing: number | string = 'auto';
  @property({ type: Boolean, attribute: 'log-y' }) logY = false;

  protected override willUpdate(changed?: PropertyValues<this>): void {
    const weight = parseTypedNumber(String(this.smoothing)) ?? NaN;
    const x = this.x || 'step';
    if (changed?.has('x')) this.change({ x: Object.hasOwn(X_NAMES, x) ? (x as View['x']) : { tag: x }, zoom: null });
    if (changed?.has('runs')) this.change({ runFilter: this.runs ?? '' });
    if (changed?.has('smoothing')) this.change({ smoothing: weight >= 0 && weight < 1 ? weight : 'auto' });
    if (changed?.has('logY')) this.change({ logY: this.logY });
    super.willUpdate();
  }

  protected override render(): TemplateResult {
    const { context, session, tag } = this;
    const card = newCard(scalar, tag, [{ tag, label: tag }]);
    const failure = session.snapshot?.problems.find(({ kind }) => kind === 'error');
    const message =
      session.error ??
      (failure && `${failure.file}: ${failure.message}`) ??
      (session.opening > 0 ? 'Loading…' : `No scalar "${tag}" yet`);
    return html`${
      context && context.tags.indexOf(scalar.kind, tag) !== undefined
        ? html`<tensorpane-chart bare .context=${context} .card=${card}></tensorpane-chart>`
        : html`<div class="card muted" role="status">${message}</div>`
    }${this.probe.render()}`;
  }
}
