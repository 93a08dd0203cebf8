/** What a viewer needs to know of sources besides their names, and its say in adding one. None of this is public. */

/** Where a source stands among the others. The same placement gives its runs the same names. The page stores these. */
export interface Placement {
  /** No other source has it. */
  name: string;
  /** Sources are listed by this. Where the names of runs collide, the earlier source keeps them. */
  order: number;
  /** Sources that were opened together share it. They are read as one folder, so settings describe the logs beside them. */
  group: number;
  /** Goes before the paths of the whole group. */
  prefix: string;
  /** Whether its paths start with its name, after the prefix. */
  nested: boolean;
  /** Whether the group began as one file, if that is settled. The runs of a lone archive do not start with its name. */
  alone?: boolean;
}

export interface SourceFacts {
  /** The name of the folder or file, which another source may have too. */
  ownName: string;
  isFolder: boolean;
  url?: string;
  handle?: FileSystemHandle;
  files: readonly { path: string; size: number; modified: number }[];
}

export interface PlacedSource extends SourceFacts {
  placement: Placement;
}

/** With a guide, a source that shares its name with another always gets a prefix, so that the eye can tell them apart. */
export interface Guide {
  /** Asked when the evidence does not say whether what is being added is these sources again. By default, it is not. */
  isUpdate?(names: string[]): Promise<boolean>;
  /** The placements of sources that are expected back. No other source gets their names. */
  reserved?(): readonly Placement[];
  /** The one of them that is this source's. */
  placementOf?(source: SourceFacts, unclaimed: readonly Placement[]): Promise<Placement | undefined>;
  /** Makes one source of all the bytes that are being added. */
  nameOfBytes?: string;
}
