/** Audio: a player for each sample of each run, at one step. */
import { css, html, nothing, type TemplateResult } from 'lit';
import type { Clips, Series } from '../../../protocol/data.js';
import type { RunRef } from '../../../protocol/queries.js';
import { define } from '../../ui/define.js';
import { MediaCard } from '../shared/media-card.js';
import '../shared/prose.js';
import type { SampleAddress } from '../shared/sample.js';
import './sample.js';

@define('tensorpane-audio')
export class AudioCard extends MediaCard<Clips> {
  static override styles = [
    MediaCard.styles,
    css`
      .body {
        grid-auto-rows: max-content;
      }
      .samples {
        grid-auto-rows: max-content;
      }
      tensorpane-clip {
        height: 36px;
      }
      tensorpane-prose {
        font-size: 12px;
      }
    `,
  ];

  protected read(run: RunRef, signal: AbortSignal): Promise<Series<Clips[]>> {
    return this.context.backend.query({ type: 'audio', run, tag: this.card.path }, signal);
  }

  protected across(): number {
    return 1;
  }

  protected renderSample(address: SampleAddress, { labels }: Clips): TemplateResult {
    const label = labels?.[address.sample];
    return html`<div>
      <tensorpane-clip .address=${address}></tensorpane-clip>
      ${label ? html`<tensorpane-prose .text=${label}></tensorpane-prose>` : nothing}
    </div>`;
  }
}
