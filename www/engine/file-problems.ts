/** What is wrong with one file, kept across its reads. */
import type { Problem } from '../base/problem.js';
import type { Gap, Outcome, ReadProblem } from './workers/parse.js';

/** The reader limits the problems of one read, but a large or growing file has many reads. */
const MAX_PROBLEMS = 500;

function describeGap({ before, after }: Gap): string | undefined {
  if (before === undefined) return after === undefined ? undefined : `before step ${after}`;
  if (after === undefined) return `after step ${before}`;
  return before === after ? `at step ${before}` : `between steps ${before} and ${after}`;
}

function withSteps({ message, gap, recurring }: ReadProblem): string {
  const place = gap && describeGap(gap);
  if (place === undefined) return message;
  return recurring ? `${message}, first ${place}` : `${message}, ${place}`;
}

export class FileProblems {
  private reported: ReadProblem[] = [];
  /** Of the last point in the reads so far. */
  private lastStep: number | undefined;

  private get isCrowded(): boolean {
    return this.reported.length >= MAX_PROBLEMS;
  }

  list(file: string): Problem[] {
    const problems: Problem[] = this.reported.map((problem) => ({
      kind: problem.kind,
      file,
      ...(problem.offset !== undefined && { offset: problem.offset }),
      message: withSteps(problem),
    }));
    if (this.isCrowded)
      problems.push({ kind: 'damage', file, message: `problems after the first ${MAX_PROBLEMS} are not listed` });
    return problems;
  }

  clear(): void {
    this.reported = [];
    this.lastStep = undefined;
  }

  private dropProvisional(): void {
    this.reported = this.reported.filter(({ provisional }) => !provisional);
  }

  /** Notes why the file was not read to its end. The next read clears this. */
  note(kind: Problem['kind'], message: string): void {
    this.dropProvisional();
    this.reported.push({ kind, message, provisional: true });
  }

  /** Whether it is new. */
  add(kind: Problem['kind'], message: string): boolean {
    const isNew = !this.isCrowded && !this.reported.some((problem) => problem.message === message);
    if (isNew) this.reported.push({ kind, message, provisional: false });
    return isNew;
  }

  /** Takes the store's problems with a piece and, if the piece ends a read, the reader's. */
  update(ofStore: ReadProblem[], outcome: Outcome | undefined): void {
    this.dropProvisional();
    // The store's problems are about a whole tag, so each batch of that tag brings the same one.
    const known = new Set(this.reported.map(({ message }) => message));
    for (const problem of ofStore) {
      if (known.size >= MAX_PROBLEMS || known.has(problem.message)) continue;
      known.add(problem.message);
      this.reported.push(problem);
    }
    if (!outcome) return;
    this.bridgeGaps(outcome);
    const { problems, interrupted } = outcome;
    for (const problem of problems) {
      if (problem.recurring && known.has(problem.message)) continue;
      const isAboutTheEnd = problem.provisional || problem.kind === 'error';
      // A reader's verdict on the part that arrived says nothing about the file.
      const isLeftOut = isAboutTheEnd ? interrupted !== undefined : this.isCrowded;
      if (!isLeftOut) this.reported.push(problem);
    }
    if (interrupted !== undefined) this.note('error', interrupted);
  }

  /** The point on one side of a gap may lie in another read, whether of a segment or of a refresh. */
  private bridgeGaps({ problems, firstStep, lastStep }: Outcome): void {
    for (const { gap } of this.reported) if (gap) gap.after ??= firstStep;
    for (const { gap } of problems) if (gap) gap.before ??= this.lastStep;
    this.lastStep = lastStep ?? this.lastStep;
  }
}
