/** The sources that were opened together, which are surveyed and read as one folder. */
import type { Problem } from '../base/problem.js';
import type { PlacedSource, SourceFacts } from '../protocol/sources.js';
import { baseName, type Listing, type Origin, unusedName, withPrefix } from '../sources/origin.js';
import { withoutSideFiles } from '../sources/side-files.js';
import type { LogFile } from './file.js';
import { type Found, runOf } from './found.js';
import type { Surveyor } from './survey.js';

/** A folder or file, and what it held when it was last listed. */
export interface Listed {
  origin: Origin;
  /** Missing until it can be listed. */
  listing?: Listing;
  /** Why the latest try to list it failed. */
  failure?: Problem;
}

/** `Placement` explains the fields, as it does those of a mount. */
export interface MountedSource extends Listed {
  name: string;
  order: number;
  nested: boolean;
}

export interface Mount {
  sources: MountedSource[];
  group: number;
  prefix: string;
  alone?: boolean;
  stepColumn?: string;
  surveyor?: Surveyor;
  /** The step column that `surveyor` and the files were read with. */
  stepColumnInUse?: string;
  /** What `files` follow from: a listing for each source, and the step column that the user asked for. */
  surveyed?: { listings: (Listing | undefined)[]; stepColumn: string | undefined };
  interval?: number;
  /** How many logs the survey found, whether or not they are wanted. */
  logCount?: number;
  files: Map<string, LogFile>;
  attachments: Found[];
  problems: Problem[];
}

const NOTHING: Listing = { entries: [], problems: [] };

export const isFolder = ({ listing }: Listed): boolean => listing?.folder !== undefined;

export function ownNameOf({ origin, listing }: Listed): string {
  if (origin.isBytes) return origin.name;
  return (listing?.folder ?? listing?.entries[0]?.path ?? baseName(origin.name)) || origin.name;
}

export function factsOfSource(source: Listed): SourceFacts {
  const { origin, listing = NOTHING } = source;
  return {
    ownName: ownNameOf(source),
    isFolder: isFolder(source),
    url: origin.url,
    handle: origin.handle,
    files: listing.entries,
  };
}

export function placedSources(mounts: readonly Mount[]): PlacedSource[] {
  const placed = mounts.flatMap(({ sources, group, prefix, alone }) =>
    sources.map((source) => {
      const { name, order, nested } = source;
      return { ...factsOfSource(source), placement: { name, order, group, prefix, nested, alone } };
    }),
  );
  return placed.sort((a, b) => a.placement.order - b.placement.order);
}

export const sourceNames = (mounts: readonly Mount[]): string[] =>
  placedSources(mounts).map(({ placement }) => placement.name);

/** The files of these sources, as their mount sees them before its prefix is added. */
export function listingOf(sources: readonly MountedSource[]): Listing {
  const listings = sources.map(({ listing = NOTHING, nested, name }) =>
    nested ? withPrefix(listing, `${name}/`) : listing,
  );
  return withoutSideFiles({
    entries: listings.flatMap(({ entries }) => entries),
    problems: listings.flatMap(({ problems }) => problems),
    interval: listings.find(({ interval }) => interval)?.interval,
    stepColumn: listings.length === 1 ? listings[0].stepColumn : undefined,
  });
}

export const foundIn = ({ files, attachments }: Mount): Found[] => [
  ...Array.from(files.values(), ({ found }) => found),
  ...attachments,
];

const namedRunsOf = ({ files }: Mount) => [...files.values()].flatMap((file) => [...file.namedRuns]);

/** The names of its runs, and the paths of its other files. */
export const namesIn = (mount: Mount): string[] => [...foundIn(mount).map(runOf), ...namedRunsOf(mount)];

/** A name for all of its sources. */
export function labelOf({ sources: [first, ...rest] }: Mount): string {
  if (rest.length === 0) return first.name;
  return `${first.name} and ${rest.length === 1 ? rest[0].name : `${rest.length} more`}`;
}

/** The mount's prefix, or another if that would give a run the name of one in `earlier`. `found` has no prefix. */
export function freePrefix(mount: Mount, found: readonly Found[], earlier: readonly Mount[]): string {
  if (earlier.length === 0) return mount.prefix;
  const taken = new Set(earlier.flatMap(namesIn));
  const named = namedRunsOf(mount).map((run) => run.slice(mount.prefix.length));
  const collides = (prefix: string) =>
    named.some((run) => taken.has(prefix + run)) ||
    found.some((file) => taken.has(runOf({ ...file, path: prefix + file.path })));
  return collides(mount.prefix) ? `${unusedName(labelOf(mount), (name) => collides(`${name}/`))}/` : mount.prefix;
}
