/** `tensorpane report` */
import { basename, resolve } from 'node:path';
import type { Problem } from '../base/problem.js';
import { neverAborted } from '../base/signals.js';
import { reportData, reportPage } from '../export/report.js';
import { chooseFiles, type FileChoice } from '../export/report-files.js';
import { DEFAULT_MEDIA_MIB, planReport, readHoldings, type ReportPlan, titleOfRuns } from '../export/report-plan.js';
import { chooseRuns } from '../export/report-runs.js';
import { firstNames, summarizeReport, type SummaryLine } from '../export/report-summary.js';
import type { Layout } from '../protocol/data.js';
import { matching as matchingItems } from '../viewer/model/match.js';
import { literal } from '../viewer/model/patterns.js';
import { expectComplete, notingUnreadFiles, sayProblems } from './incomplete.js';
import { expectNoInput } from './inputs.js';
import { matching, noSuchTag, type Opened, select, selectProblems, withLogs } from './open.js';
import { numberOption, type Options } from './options.js';
import { pageTemplate } from './template.js';
import { say } from './terminal.js';
import { givenView } from './view-file.js';
import { check, requireOutput, write } from './write.js';

const MAX_NAMES = 8;

/** Only the last part of each path, since the report leaves this machine. */
const titleOfRoots = ({ roots }: Options) => roots.map(({ name, path }) => name ?? basename(resolve(path))).join(', ');

const pathsOf = ({ own, loose }: FileChoice) => [...own, ...loose].map(({ path }) => path);

function looseFilesOf(files: FileChoice, { attach, tag }: Options): Set<string> {
  const noun = 'array, snapshot, graph or embedding outside the runs that are left out';
  const asked = attach === undefined ? [] : matching('attach', attach, pathsOf(files), noun);
  return new Set(tag === undefined ? [...files.suggested, ...asked] : asked);
}

/** The charts that show these tags, each naming its own in place of patterns that may name others. */
function narrowLayout(layout: Layout, tags: readonly string[]): Layout {
  const found = (pattern: string) => matchingItems(`(?-i)^(?:${pattern})`, tags, String).items;
  const categories = layout.map((category) => {
    const charts = category.charts.map((chart) => ({
      ...chart,
      multiline: [...new Set(chart.multiline.flatMap(found))].map((tag) => `${literal(tag)}$`),
      margin: chart.margin.filter((band) => Object.values(band).every((tag) => tags.includes(tag))),
    }));
    return { ...category, charts: charts.filter(({ multiline, margin }) => multiline.length + margin.length > 0) };
  });
  return categories.filter(({ charts }) => charts.length > 0);
}

function withLayoutsOfItsTags(plan: ReportPlan): ReportPlan {
  const tags = plan.catalog.tags.filter(({ kind }) => kind === 'scalar').map(({ tag }) => tag);
  const runs = plan.runs.map((run) => ({
    ...run,
    facts: { ...run.facts, layout: narrowLayout(run.facts.layout, tags) },
  }));
  return { ...plan, runs };
}

function saySummary(plan: ReportPlan, title: string, files: FileChoice): void {
  const { included, leftOut } = summarizeReport(plan);
  const sayLines = (heading: string, lines: SummaryLine[]) => {
    if (lines.length > 0) say(heading);
    for (const { what, names } of lines) say(`  ${what}${names.length > 0 ? `: ${firstNames(names, MAX_NAMES)}` : ''}`);
  };
  sayLines(`in the report, titled "${title}":`, included);
  sayLines('left out:', leftOut);
  const absent = new Set(plan.leftOut.files);
  const addable = pathsOf(files).filter((path) => absent.has(path));
  if (plan.notice) say(plan.notice);
  else if (addable.length > 0) say(`--attach REGEX can add ${firstNames(addable, MAX_NAMES)}`);
}

async function writeReport(opened: Opened, output: string, mediaLimit: number, options: Options): Promise<void> {
  const signal = neverAborted();
  const view = await givenView(options);
  const errors: Problem[] = [];
  const backend = notingUnreadFiles(opened.backend, errors);
  const holdings = await readHoldings(backend, signal);
  const { runs, tags } = select(holdings.catalog, options);
  const chosen = chooseRuns(holdings, runs);
  const files = chooseFiles(holdings, chosen);
  const hasTags = options.tag !== undefined;
  const choice = { runs, tags: hasTags ? tags : undefined, looseFiles: looseFilesOf(files, options), mediaLimit };
  const planned = await planReport(backend, holdings, choice, signal);
  if (hasTags && planned.items.length === 0) throw noSuchTag(options);
  const plan = hasTags ? withLayoutsOfItsTags(planned) : planned;

  const shown = plan.runs.filter(({ facts }) => facts.partOf === undefined).map(({ name }) => name);
  const title = options.window_title ?? (chosen.isEverything ? titleOfRoots(options) : titleOfRuns(shown));
  saySummary(plan, title, files);
  const [head, rest] = reportPage(await pageTemplate(), plan, title, view);
  async function* html() {
    yield head;
    yield* reportData(backend, plan, signal);
    yield rest;
  }
  await write(output, html());
  sayProblems(errors);
  const allRuns = opened.catalog.runs.map(({ name }) => name);
  expectComplete([...selectProblems(opened.problems, allRuns, runs), ...errors]);
}

export async function report(options: Options): Promise<void> {
  const output = requireOutput(options);
  const mediaLimit = (numberOption('media_limit', options.media_limit, 1024) ?? DEFAULT_MEDIA_MIB) * 2 ** 20;
  await expectNoInput(options, output);
  await withLogs(options, (opened) => {
    check(opened.problems, opened.catalog.runs.length + opened.attachments.length);
    return writeReport(opened, output, mediaLimit, options);
  });
}
