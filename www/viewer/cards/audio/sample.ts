import { html, type TemplateResult } from 'lit';
import { define } from '../../ui/define.js';
import { SampleElement } from '../shared/sample.js';

@define('tensorpane-clip')
export class AudioSample extends SampleElement {
  protected readonly kind = 'audio';
  protected readonly mimeType = 'audio/wav';

  protected renderSample(url: string, label: string): TemplateResult {
    return html`<audio controls aria-label=${label} src=${url}></audio>`;
  }
}
