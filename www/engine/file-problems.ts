/** What is wrong with one file, kept across its reads. */
import type { Problem } from '../base/problem.js';
import type { Outcome, ReadProblem } from './workers/parse.js';

/** The reader limits the problems of one read, but a large or growing file has many reads. */
const MAX_PROBLEMS = 500;

export class FileProblems {
  private reported: ReadProblem[] = [];

  private get isCrowded(): boolean {
    return this.reported.length >= MAX_PROBLEMS;
  }

  list(file: string): Problem[] {
    const problems: Problem[] = this.reported.map(({ kind, offset, message }) => ({
      kind,
      file,
      ...(offset !== undefined && { offset }),
      message,
    }));
    if (this.isCrowded)
      problems.push({ kind: 'damage', file, message: `problems after the first ${MAX_PROBLEMS} are not listed` });
    return problems;
  }

  clear(): void {
    this.reported = [];
  }

  private dropProvisional(): void {
    this.reported = this.reported.filter(({ provisional }) => !provisional);
  }

  /** Notes why the file was not read to its end. The next read clears this. */
  note(kind: Problem['kind'], message: string): void {
    this.dropProvisional();
    this.reported.push({ kind, message, provisional: true });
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
    const { problems, interrupted } = outcome;
    for (const problem of problems) {
      const isAboutTheEnd = problem.provisional || problem.kind === 'error';
      // A reader's verdict on the part that arrived says nothing about the file.
      const isLeftOut = isAboutTheEnd ? interrupted !== undefined : this.isCrowded;
      if (!isLeftOut) this.reported.push(problem);
    }
    if (interrupted !== undefined) this.note('error', interrupted);
  }
}
