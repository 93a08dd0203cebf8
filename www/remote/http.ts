/** A backend that is in the command's process. */
import { CalledBackend, type CalledOptions } from './called.js';
import { Line, type LineOptions } from './line.js';

export type HttpOptions = CalledOptions & LineOptions;

export class HttpBackend extends CalledBackend {
  constructor(options: HttpOptions) {
    super((lifetime) => new Line(options, lifetime), options);
  }
}
