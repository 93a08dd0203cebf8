/** A command that writes logs out says what was lost on the way in, and fails if an error cut its output short. */
import { messageOf } from '../base/errors.js';
import { count } from '../base/format.js';
import { type Problem, STEP_COLUMN } from '../base/problem.js';
import { formatByName } from '../engine/formats/registry.js';
import type { Backend } from '../protocol/backend.js';
import { baseName } from '../sources/origin.js';
import { describeProblem, say } from './terminal.js';

/** Each problem has a line of its own as well. */
const MAX_NAMED_FILES = 10;

export function sayProblems(problems: readonly Problem[]): void {
  const losses = problems.filter(
    ({ kind, offset, file }) => kind !== 'skipped' || offset !== undefined || file === STEP_COLUMN,
  );
  for (const line of new Set(losses.map(describeProblem))) say(line);
}

const formatOf = ({ file }: Problem) => formatByName({ name: baseName(file) });

export const isOfSettings = (problem: Problem): boolean => formatOf(problem)?.role === 'settings';

/** Any program may have written a config.json, in any dialect, so not to understand one is no failure. */
const stopsRead = (problem: Problem) => problem.kind === 'error' && !formatOf(problem)?.isPrivate;

/** Names the files whose read an error stopped. Nothing if there are none: damage and unfinished ends do not count. */
export function unreadFiles(problems: readonly Problem[]): string | undefined {
  const files = [...new Set(problems.filter(stopsRead).map(({ file }) => file))];
  if (files.length === 0) return undefined;
  const named = files.slice(0, MAX_NAMED_FILES).join(', ');
  const others = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : '';
  return `${count(files.length, 'file')} could not be read whole: ${named}${others}`;
}

export function expectComplete(problems: readonly Problem[]): void {
  const unread = unreadFiles(problems);
  if (unread) throw new Error(`the output is incomplete, since ${unread}`);
}

/** Media and attachments stay in their files until a report asks for them, so their errors show only then. */
export function notingUnreadFiles(backend: Backend, errors: Problem[]): Backend {
  return {
    watch: (signal) => backend.watch(signal),
    async query(request, signal) {
      try {
        return await backend.query(request, signal);
      } catch (error) {
        const note = (file: string) => {
          errors.push({ kind: 'error', file, message: messageOf(error).replace(`${file}: `, '') });
        };
        if (request.type === 'attachment') note(request.path);
        // Only its error, which opens with it, tells which of the run's files holds a sample.
        if (request.type === 'media') note(messageOf(error).split(': ')[0]);
        throw error;
      }
    },
  };
}
