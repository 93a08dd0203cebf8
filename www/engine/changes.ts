/** Counts what has changed, by kind, so that each part of the state is worked out again only when it has to be. */
import { Revisions } from '../protocol/revisions.js';

export class Changes {
  /** Rises when files come or go, or say something else of their runs. */
  facts = 0;
  problems = 0;
  readonly series = new Revisions();

  /** `notify` is also for changes that need no count, such as progress. */
  constructor(readonly notify: () => void) {}

  /** Problems follow from the files too. */
  ofFacts(): void {
    this.facts += 1;
    this.ofProblems();
  }

  ofProblems(): void {
    this.problems += 1;
    this.notify();
  }
}
