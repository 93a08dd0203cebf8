/** Decides what one listed file is, or what it holds if it is an archive, reading as little as it can. */
import { inParallel } from '../base/collections.js';
import { messageOf } from '../base/errors.js';
import type { Problem } from '../base/problem.js';
import type { Location } from '../sources/bytes.js';
import { checkExpansion, provideGunzip } from '../sources/inflate.js';
import { provideCrc32 } from '../sources/member.js';
import { baseName, type Entry, isIgnoredFolder, NEVER_A_LOG } from '../sources/origin.js';
import { leaveOutSideFiles } from '../sources/side-files.js';
import { extendCrc32 } from './archives/checksum.js';
import { gunzip } from './archives/gunzip.js';
import { listZip, locateInZip, type ZipEntry } from './archives/zip.js';
import { EMBEDDING_MARK } from './embeddings/mark.js';
import type { FileFormat } from './formats/file-format.js';
import { fileFormats, formatByName, isMarked } from './formats/registry.js';
import { byPath, type Survey } from './found.js';
import { sniff } from './sniff.js';
import { findStores, markedStores, storeInText } from './stores.js';

const TABLE_NAME = /\.([ct]sv|jsonl?)(\.gz)?$/i;
const NESTED_ARCHIVE = 'it is an archive inside an archive; unpack it first';
/** What macOS leaves in a folder, and Spark and Dask beside the parts of a table. */
const BOOKKEEPING = /^(\._.*|\.DS_Store|_SUCCESS|_(common_)?metadata|\..*\.crc)$/s;

export interface ExamineOptions {
  stepColumn: string | undefined;
  /** No other file was listed. */
  alone: boolean;
}

export async function examine(listed: Entry, options: ExamineOptions): Promise<Survey> {
  provideCrc32(extendCrc32);
  provideGunzip(gunzip);
  const examination = new Examination(listed, options);
  await examination.look(listed);
  return examination.survey;
}

class Examination {
  readonly survey: Survey = { found: [], problems: [] };

  constructor(
    private readonly listed: Entry,
    private readonly options: ExamineOptions,
  ) {}

  private accept(entry: Entry, format: FileFormat, arrays?: string[]): void {
    this.survey.found.push({ ...entry, format, arrays, container: this.listed.path });
  }

  private refuse({ direct, path }: Entry, message: string): void {
    this.survey.problems.push({ kind: direct ? 'error' : 'skipped', file: path, message });
  }

  private noteFailure(file: string, error: unknown): void {
    this.survey.problems.push({ kind: 'error', file, message: messageOf(error) });
    this.survey.failed = true;
  }

  async look(entry: Entry, gunzipped = false): Promise<void> {
    const name = baseName(entry.path);
    if (BOOKKEEPING.test(name)) return;
    const format = formatByName({ name, direct: entry.direct, gunzipped });
    if (!format && NEVER_A_LOG.test(name) && !entry.direct) return this.refuse(entry, 'not a log, by its name');
    try {
      await (format ? this.consider(entry, format) : this.lookAtBytes(entry, gunzipped));
    } catch (error) {
      this.noteFailure(entry.path, error);
    }
  }

  /** A format that data sets come in too has a say, unless the user named the file. */
  private async consider(entry: Entry, format: FileFormat): Promise<void> {
    const finding = entry.direct ? undefined : await format.columns?.examine?.(entry, this.options.stepColumn);
    if (finding && 'refusal' in finding) {
      const kind = finding.isDamaged ? 'damage' : 'skipped';
      this.survey.problems.push({ kind, file: entry.path, message: finding.refusal });
    } else {
      this.accept({ ...entry, ...finding }, format);
    }
  }

  private async lookAtBytes(entry: Entry, gunzipped: boolean): Promise<void> {
    const verdict = await sniff(entry, this.options.stepColumn);
    // Printed lines with commas can pass for a table.
    const isDoubtfulTable = verdict.type === 'file' && verdict.format.usesStepColumn && !TABLE_NAME.test(entry.path);
    const inText = (verdict.type === 'refused' || isDoubtfulTable) && (await storeInText(entry, verdict.head));
    if (inText) return this.accept(entry, inText);
    switch (verdict.type) {
      case 'file':
        return this.consider(entry, verdict.format);
      case 'refused':
        if (verdict.interruption) throw verdict.interruption;
        return this.refuse(entry, verdict.reason);
      case 'gzip':
        return gunzipped ? this.refuse(entry, NESTED_ARCHIVE) : this.lookInGzip(entry);
      case 'zip':
        return entry === this.listed ? this.lookInZip(entry) : this.lookAtNestedZip(entry);
    }
  }

  private lookInGzip(entry: Entry): Promise<void> {
    const location: Location = { type: 'inflate', of: entry.location, size: entry.size };
    return this.look({ ...entry, location, size: Infinity, packedSize: entry.size }, true);
  }

  private async lookAtNestedZip(entry: Entry): Promise<void> {
    const format = fileFormats().find(({ zip }) => zip?.name.test(baseName(entry.path)));
    if (!format) return this.refuse(entry, NESTED_ARCHIVE);
    const members = await listZip(entry.location, entry.size);
    this.accept(entry, format, format.zip?.arrays(members.map(({ name }) => name)));
  }

  private async lookInZip(archive: Entry): Promise<void> {
    const all = await listZip(archive.location, archive.size);
    // An array's name may look like a path, or like a file to leave out.
    const named = fileFormats().find(({ zip }) => zip?.name.test(baseName(archive.path)));
    if (named && all.length > 0) return this.accept(archive, named, named.zip?.arrays(all.map(({ name }) => name)));
    const searched = all.filter(({ name }) => !name.split('/').some(isIgnoredFolder));
    const direct = archive.direct && searched.length === 1;
    const { kept: members, skipped } = leaveOutSideFiles(searched.map((one) => ({ ...one, path: one.name, direct })));
    const names = members.map(({ name }) => name);
    const format = fileFormats().find(({ zip }) => zip?.holds(names));
    if (format) return this.accept(archive, format, format.zip?.arrays(names));
    if (searched.length === 0) return this.refuse(archive, 'the archive is empty');
    if (members.length === 0) return this.refuse(archive, 'the archive holds only notes and unfinished copies');
    if (names.includes('xl/workbook.xml')) return this.refuse(archive, 'it is a workbook; save it as CSV');
    if (!archive.direct && !names.some(isMarked))
      return this.refuse(archive, 'an archive with no event file; open it by itself to look inside');
    await this.lookAtMembers(archive, members, skipped);
  }

  private async lookAtMembers(archive: Entry, members: ZipEntry[], sideFiles: Problem[]): Promise<void> {
    const stem = archive.path.replace(/\.zip$/i, '');
    // Zipping a folder puts everything under its name, which the archive's own name already says.
    const top = `${baseName(stem)}/`;
    const strip = members.every(({ name }) => name.startsWith(top));
    const prefix = this.options.alone && archive.direct ? '' : `${stem}/`;
    const pathOf = (name: string) => {
      const inner = strip && name.startsWith(top) ? name.slice(top.length) : name;
      return prefix + inner.replace(/^(\.?\/)+/, '');
    };
    for (const problem of sideFiles) this.survey.problems.push({ ...problem, file: pathOf(problem.file) });
    const hasStores = markedStores(members.map(({ name }) => ({ path: name }))).length > 0;
    const hasEmbeddings = members.some(({ name }) => EMBEDDING_MARK.test(name));
    const entries: Entry[] = [];
    let expanded = 0;
    await inParallel(members, 8, async (member) => {
      const path = pathOf(member.name);
      try {
        const isSprite = hasEmbeddings && /\.(png|jpe?g)$/i.test(path);
        const skipped = !hasStores && !isSprite && NEVER_A_LOG.test(path) && !formatByName({ name: baseName(path) });
        if (!skipped) {
          // Together, since each entry by itself may expand a long way.
          checkExpansion(archive.size, expanded + member.size);
          expanded += member.size;
        }
        const location = skipped ? archive.location : await locateInZip(archive.location, member);
        const direct = archive.direct && members.length === 1 && !skipped;
        entries.push({ path, location, size: member.size, modified: member.crc, direct });
      } catch (error) {
        this.noteFailure(path, error);
      }
    });
    // Those that were skipped have no location of their own.
    const located = entries.filter(({ location }) => location !== archive.location);
    if (hasEmbeddings) this.survey.members = located.map((entry) => ({ ...entry, container: archive.path }));
    const stores = await findStores(entries.sort(byPath));
    for (const store of stores?.found ?? []) this.accept(store, store.format);
    await inParallel(stores?.others ?? entries, 8, (entry) => this.look(entry));
    this.survey.found.sort(byPath);
    this.survey.problems.sort((a, b) => (a.file < b.file ? -1 : 1));
  }
}
