/**
 * Finds the embeddings in a survey, and notes which arrays could be points. It loads with the first of either, and so is
 * given what reads files.
 */
import { groupBy, inParallel } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { dirName, foldersAbove } from '../../base/paths.js';
import { concat } from '../../base/streams.js';
import { projectorCore } from '../../core/projector.js';
import { decodeList } from '../../protocol/embeddings.js';
import type { read as readBytes } from '../../sources/bytes.js';
import { type Entry, isSameFile } from '../../sources/origin.js';
import type { Found, Survey } from '../found.js';
import { below, claim, type Claims, type Contents, without } from './claims.js';
import { embeddingsOf, type Listed } from './list.js';
import { type Candidate, partAt, USUAL_PATH } from './parts.js';

const MAX_CONFIG_BYTES = 16 << 20;
/** NumPy's headers take 128 bytes. */
const ARRAY_HEAD_BYTES = 1024;
/** More are a data set, and are not opened one by one. */
const MAX_ARRAYS = 1000;

const isConfig = ({ format }: Found) => format.name === 'projector' || format.name === 'embeddings';
const isArray = ({ format }: Found) => format.name === 'npy';

export class EmbeddingFinder {
  /** The starts of the configurations and arrays of the last survey. */
  private heads = new Map<string, { file: Found; bytes: Uint8Array }>();
  private watched = new Set<string>();
  private hasFailed = false;

  constructor(private readonly read: typeof readBytes) {}

  isOutdatedBy(changed: readonly Entry[]): boolean {
    return this.hasFailed || changed.some(({ path }) => this.watched.has(path));
  }

  async add(survey: Survey, entries: readonly Entry[]): Promise<Survey> {
    const configs = survey.found.filter(isConfig);
    const arrays = survey.found.filter(isArray);
    await this.readHeads(arrays.length > MAX_ARRAYS ? configs : [...configs, ...arrays]);
    const claims = this.claimsOf(configs, survey, entries);
    this.watched = new Set([...configs, ...claims.added.values()].map(({ container }) => container));
    const rest = without(survey, claims);
    return {
      found: [...rest.found.map((file) => this.withShape(file)), ...claims.added.values()],
      problems: [...rest.problems, ...claims.problems.values()],
    };
  }

  private claimsOf(configs: Found[], survey: Survey, entries: readonly Entry[]): Claims {
    const claims: Claims = { added: new Map(), taken: new Set(), problems: new Map() };
    if (configs.length === 0) return claims;
    const listed = entries.map((entry) => ({ ...entry, container: entry.path, format: undefined }));
    const files = new Map<string, Candidate>(
      [...listed, ...(survey.members ?? []), ...survey.found].map((file) => [file.path, file]),
    );
    const folders = new Set(configs.map(({ path }) => dirName(path)));
    const owned = groupBy(files.keys(), (path) => foldersAbove(path).find((folder) => folders.has(folder)));
    for (const config of configs) {
      const folder = dirName(config.path);
      const usual = (owned.get(folder) ?? [])
        .map((path) => below(folder, path))
        .filter((path) => USUAL_PATH.test(path));
      try {
        claim(claims, config, this.contentsOf(config, usual, files), files);
      } catch (error) {
        claims.problems.set(config.path, { kind: 'error', file: config.path, message: messageOf(error) });
      }
    }
    return claims;
  }

  private contentsOf(config: Found, usual: string[], files: ReadonlyMap<string, Candidate>): Contents {
    const bytes = this.heads.get(config.path)?.bytes;
    if (!bytes) return { embeddings: [], unused: usual };
    const locate = (written: string) => partAt(written, config, files);
    if (config.format.role === 'attachment') {
      // A stored list is trusted no more than a configuration.
      const checked = decodeList(bytes).map((one) => {
        const [vectors, metadata, sprite] = [one.vectors, one.metadata, one.sprite].map(
          (part) => part && locate(part.path),
        );
        return { ...one, vectors, metadata, sprite };
      });
      return { embeddings: checked, unused: usual };
    }
    const listed = projectorCore().listedEmbeddings(bytes) as Listed[];
    const bookmarks = listed.flatMap(({ bookmarks }) => (bookmarks ? locate(bookmarks).path : []));
    return { embeddings: embeddingsOf(listed, usual, locate), unused: [...usual, ...bookmarks] };
  }

  private withShape(file: Found): Found {
    const head = isArray(file) ? this.heads.get(file.path) : undefined;
    return head ? { ...file, shape: projectorCore().usefulShape(head.bytes) as number[] | undefined } : file;
  }

  private async readHeads(files: Found[]): Promise<void> {
    const heads: typeof this.heads = new Map();
    await inParallel(files, 8, async (file) => {
      const known = this.heads.get(file.path);
      // Whoever reads the whole of a file meets its failure again, and reports it.
      const [head] = await Promise.allSettled([known && isSameFile(known.file, file) ? known : this.headOf(file)]);
      if (head.status === 'fulfilled') heads.set(file.path, head.value);
    });
    this.heads = heads;
    this.hasFailed = heads.size < files.length;
  }

  private async headOf(file: Found): Promise<{ file: Found; bytes: Uint8Array }> {
    const length = Math.min(file.size, isArray(file) ? ARRAY_HEAD_BYTES : MAX_CONFIG_BYTES);
    const chunks = [];
    for await (const chunk of this.read(file.location, 0, length)) chunks.push(chunk);
    return { file, bytes: concat(chunks) };
  }
}
