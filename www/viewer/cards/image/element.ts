/** Images: the runs side by side at one step, and a dialog that enlarges one. */
import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import type { Series } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import { colorStyle } from '../../model/colors.js';
import { define } from '../../ui/define.js';
import { MediaCard } from '../shared/media-card.js';
import type { SampleAddress } from '../shared/sample.js';
import type { Shown, Stepper } from '../shared/stepper.js';
import type { Player } from './film/player.js';
import './sample.js';

interface Images {
  count: number;
  width: number;
  height: number;
}

/** One of the card's pictures, at whatever step. */
interface Choice {
  run: string;
  sample: number;
}

@define('tensorpane-images')
export class ImageCard extends MediaCard<Images> {
  static override styles = [
    MediaCard.styles,
    css`
      /* Tiles are narrow, so the step has a line of its own. */
      figcaption.row {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto;
        gap: 0;
      }
      .at {
        grid-column: 1 / -1;
        height: 1lh;
        padding-inline-start: 15px;
      }
      .samples button {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr);
        align-items: stretch;
        height: auto;
        padding: 0;
        cursor: zoom-in;
        background: var(--hover);
        border: 0;
      }
      .caption {
        overflow-wrap: anywhere;
      }
      .caption .muted {
        white-space: nowrap;
      }
    `,
  ];

  @state() private enlarged: Choice | undefined;

  private player: Player | undefined;

  /** The card's videos share one, which loads with the first. */
  private readonly playerOf = async (): Promise<Player> => {
    const { Player } = await import('./film/player.js');
    this.player ??= new Player(this);
    return this.player;
  };

  protected override renderControls(): unknown {
    return this.player?.renderControls(this.card.path);
  }

  protected read(run: RunRef, signal: AbortSignal): Promise<Series<Images[]>> {
    return this.context.backend.query({ type: 'images', run, tag: this.card.path }, signal);
  }

  protected across(samples: number): number {
    return samples <= 3 ? Math.max(1, samples) : Math.ceil(Math.sqrt(samples));
  }

  protected renderSample(address: SampleAddress): TemplateResult {
    const { label, sample } = address;
    return html`<button
      aria-label="Zoom into sample ${sample + 1} of ${label}"
      @click=${() => this.context.attempt('Enlarging the picture', () => this.open({ run: label, sample }))}
    >
      <tensorpane-image .address=${address} .playerOf=${this.playerOf}></tensorpane-image>
    </button>`;
  }

  private async open(choice: Choice): Promise<void> {
    await import('./lightbox/element.js');
    this.enlarge(choice);
  }

  private enlarge(choice: Choice | undefined): void {
    this.enlarged = choice;
  }

  /** The picture before or after the enlarged one on the card, going round. */
  private turn(all: Shown<Images>[], { run, sample }: Choice, by: 1 | -1): void {
    const index = all.findIndex(({ subject }) => subject.fullName === run);
    const countOf = ({ record }: Shown<Images>) => record?.value.count ?? 0;
    const next = Math.min(sample, countOf(all[index])) + by;
    if (next >= 0 && next < countOf(all[index])) return this.enlarge({ run, sample: next });
    const others = [...all.slice(index + 1), ...all.slice(0, index + 1)];
    const other = by > 0 ? others.find(countOf) : (others.slice(0, -1).findLast(countOf) ?? all[index]);
    if (other) this.enlarge({ run: other.subject.fullName, sample: by > 0 ? 0 : Math.max(0, countOf(other) - 1) });
  }

  protected override renderOverlay(stepper: Stepper<Images>): unknown {
    const { enlarged, card } = this;
    const { step } = this.settings;
    const all = stepper.at(step);
    const subject = all.find(({ subject }) => subject.fullName === enlarged?.run)?.subject;
    if (!enlarged || !subject) return nothing;
    const own = stepper.only(subject);
    const [{ record }] = own.at(step);
    const { sample } = enlarged;
    const { count = 0, width = 0, height = 0 } = record?.value ?? {};
    const hasOthers = all.reduce((sum, shown) => sum + (shown.record?.value.count ?? 0), 0) > 1 || sample >= count;
    const picture =
      record && sample < count
        ? html`<tensorpane-image
            .address=${this.address(subject, record, sample)}
            .playerOf=${this.playerOf}
          ></tensorpane-image>`
        : html`<p class="empty">This step has no sample ${sample + 1}</p>`;
    return html`<tensorpane-lightbox
      .name=${card.path}
      .size=${[width, height]}
      .turn=${hasOthers ? (by: 1 | -1) => this.turn(all, enlarged, by) : undefined}
      .closed=${() => this.enlarge(undefined)}
    >
      <div slot="caption" class="caption row">
        <span class="swatch" .style=${colorStyle(subject.color)}></span>
        <span
          >${subject.fullName}
          <span class="muted"
            >${count > 1 && sample < count ? `· sample ${sample + 1} of ${count}` : nothing} · ${width} ×
            ${height}</span
          ></span
        >
      </div>
      ${picture}
      <div slot="steps">${this.renderControls()}${own.slider(card.path, step, (step) => this.set({ step }))}</div>
    </tensorpane-lightbox>`;
  }
}
