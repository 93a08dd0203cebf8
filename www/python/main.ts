/**
 * The process that Python starts; `python/tensorpane/_node.py` is the other half. The first line of its input is a
 * `PythonRequest`. Results go to standard output, and messages to standard error, as with the command.
 */
import { toPlainError } from '../base/messages.js';
import { writeExport } from '../cli/export.js';
import { type Options, parseOptions, type Root, UsageError } from '../cli/options.js';
import { provideDisk } from '../sources/bytes.js';
import { readDisk } from '../sources/disk.js';
import { expectSomething } from './nothing-read.js';
import { endWithParent, firstLine } from './parent.js';
import { writeRuns } from './runs.js';
import { serveWidget, type WidgetRequest } from './widget.js';

interface PythonRequest extends WidgetRequest {
  action: 'points' | 'runs' | 'widget';
  /** A magic's. */
  args?: string[];
  /** A function's, under the names of the command's flags. */
  options?: Partial<Options>;
}

function optionsOf({ action, args = [], options }: PythonRequest): Options {
  if (options?.roots?.some(({ path }) => path === '')) {
    throw new UsageError('the path is empty text; write "." for the current folder');
  }
  return { ...parseOptions(action === 'widget' ? args : ['export', '--format=parquet']), ...options };
}

/** A traceback may be far from the line that named the logs, so a message names them if it does not yet. */
function failureOf(error: unknown, roots: readonly Root[]): { code: string; message: string } {
  const { code = 'FAILED', message } = toPlainError(error);
  if (error instanceof UsageError) return { code: 'USAGE', message: message.replace(/^--(run|tag)\b/, '$1') };
  const paths = roots.map(({ path }) => path);
  const isNamed = paths.length === 0 || paths.some((path) => message.startsWith(`${path}: `));
  return { code, message: isNamed ? message : `${paths.join(', ')}: ${message}` };
}

provideDisk(readDisk);
endWithParent();

let options: Options | undefined;
try {
  const request = JSON.parse(await firstLine(process.stdin)) as PythonRequest;
  options = optionsOf(request);
  if (request.action === 'widget') await serveWidget(options, request);
  else await (request.action === 'runs' ? writeRuns(options) : writeExport(options, expectSomething));
} catch (error) {
  console.error(`tensorpane failed: ${JSON.stringify(failureOf(error, options?.roots ?? []))}`);
  process.exitCode = 1;
}
process.stdin.destroy();
