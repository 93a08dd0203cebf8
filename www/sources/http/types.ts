export interface Target {
  url: string;
  /** See `clients.ts`. */
  client: number;
}

/** Bytes that a file had at some place. */
export interface Anchor {
  offset: number;
  bytes: Uint8Array;
}

/** What a response says of the state of its file. A host on another origin may show none of it. */
export interface Validators {
  tag?: string;
  date?: string;
  /** One of the two, if it is sure to change with the bytes. */
  strong?: string;
  size?: number;
}

/** One state of a file. A later one that still has the anchors has only grown. */
export interface Pin extends Validators {
  anchors: readonly Anchor[];
}

export interface UrlLocation extends Target {
  type: 'url';
  ranges: boolean;
  /** Its server also sends segments that this build of the package has parsed. */
  parser?: string;
  /** From a manifest whose files do not change. A read that shows another size fails. */
  listedSize?: number;
  /** A read fails with `FILE_REPLACED` unless its bytes are of this state of the file, or continue it. */
  pin?: Pin;
  /**
   * New validators on a file that has not grown mean another file, whatever the anchors say. That is so for most hosts,
   * but the machines behind one address may each have their own.
   */
  isWary?: boolean;
  /** Said when the host refuses the file. */
  hint?: string;
}
