/** What a comparison has to say besides its figures. */
import type { Answer } from './scales.js';

/** A question for the user about one array. It stays once it is answered, so that the answer can be changed. */
export interface ArrayQuestion {
  /** As far as it has been given. */
  answer: Answer;
  isOpen: boolean;
  text: string;
  wants: 'scale' | 'zeroPoint' | 'axis';
  axes?: number[];
  /** What a straight line through both sides' values suggests. */
  fit?: { scale: number; zeroPoint: number };
}

export class Remarks {
  /** How things were paired, scaled and counted. */
  readonly pairing: string[] = [];
  /** What was left out, and what makes the figures doubtful. */
  readonly warnings: string[] = [];
  /** The arrays that were not compared. */
  readonly skipped: { name: string; reason: string }[] = [];
  readonly questions: ArrayQuestion[] = [];
  /** Asks whether samples go together in order. */
  orderQuestion: string | undefined;

  warn(text: string): void {
    this.warnings.push(text);
  }

  skip(name: string, reason: string): void {
    this.skipped.push({ name, reason });
  }

  askOrder(text: string): void {
    this.orderQuestion ??= text;
  }
}
