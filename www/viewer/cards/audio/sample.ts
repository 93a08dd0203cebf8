import { html, type TemplateResult } from 'lit';
import { define } from '../../ui/define.js';
import { describeSample, isSameSample, type Loaded, SampleElement } from '../shared/sample.js';

@define('tensorpane-clip')
export class AudioSample extends SampleElement {
  protected readonly kind = 'audio';
  protected readonly mimeType = 'audio/wav';

  protected renderSample({ url, address }: Loaded): TemplateResult {
    // The clip before must not play on under the new step and label.
    if (!isSameSample(address, this.address)) return html`<audio controls aria-label="Loading"></audio>`;
    return html`<audio controls aria-label=${describeSample(address)} src=${url}></audio>`;
  }
}
