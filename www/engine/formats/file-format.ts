import type { JsonValue } from '../../protocol/data.js';
import type { Entry } from '../../sources/origin.js';
import type { ColumnFormat } from '../paging/source.js';

export interface FileName {
  /** Without its folder. */
  name: string;
  /** The user named this very file. */
  direct?: boolean;
  /** The bytes at hand are those inside a gzip file of this name. */
  gunzipped?: boolean;
}

/** What a format that is read in JavaScript finds in a file. */
export interface Contents {
  /** Of the runs in the file's folder. They hold no secret. */
  hparams: Record<string, JsonValue>;
}

/**
 * All that the engine knows of a format: it asks for these, and compares no names. Those in `src/formats` arrive in this
 * shape too, and `file_format.rs` there explains the traits of logs.
 */
export interface FileFormat<StoreReader = unknown> {
  /** Also the name of its folder in `tests/fixtures/formats`, and the `kind` of an attachment. */
  name: string;
  /** A log has points, a settings file describes the runs around it, and an attachment is only listed, for a panel. */
  role: 'log' | 'settings' | 'attachment';

  /** Whether the name alone settles it. The file is then taken unread. */
  isNamed?(file: FileName): boolean;
  /** Asked before the formats of `src/formats` are, so it must not claim too much. */
  startsLike?(head: Uint8Array): boolean;
  /** For a format that is a zip archive, and so is not searched for logs. */
  zip?: {
    /** Whether an archive with these members is one. */
    holds(members: string[]): boolean;
    /** Inside another archive, only files of such a name are opened. */
    name: RegExp;
    /** What an attachment lists as its arrays. */
    arrays(members: string[]): string[];
  };

  /**
   * Reads a whole file, with a library that it imports only now. A `ValueError` blames the contents, and the file is
   * then left alone until it changes. Without this, a log is parsed by the core.
   */
  read?(file: Entry): Promise<Contents>;
  /** For a log with random access. Its series are listed when it is opened, and read when a query needs them. */
  columns?: ColumnFormat;
  /** For another tracker's store, which may be many files. Its reader loads only if one of the patterns matches a path. */
  store?: {
    /** The reader then claims its files among all that are listed. */
    marks?: RegExp;
    /** The reader then looks at that file, as it does at one that the user named. */
    textNames?: RegExp;
    /** Its files hold nothing but what the viewer shows. Those of any other store never leave the machine. */
    isPublic?: boolean;
    /** Gives a `StoreFormat` of `../trackers/store-format.ts`, which builds on this type. */
    load(): Promise<{ store: StoreReader }>;
  };

  /** For settings: the folder that a file describes, with those below it. By default, the one that it is in. */
  folderOf?(path: string): string;
  /** For settings: of several files that describe one folder, the lowest counts. 0 by default. */
  rankOf?(path: string): number;
  /**
   * For settings that any program may have written, under a common name. Such a file may hold credentials, so it never
   * leaves the machine, and it is read only where it describes a log.
   */
  isPrivate?: boolean;
  /** Whether a file that has this format's name may hold a log all the same. Its first bytes then decide. */
  mayBeLog?(file: Entry): Promise<boolean>;

  nameMark?: string;
  /** 'file' by default. */
  runs?: 'folder' | 'file' | 'own';
  /** 'never' by default. */
  splitting?: 'never' | 'anywhere' | 'afterHead';
  usesStepColumn?: boolean;
  oftenCopies?: boolean;
  /** Its runs take no settings from the folders around it. */
  hasOwnSettings?: boolean;
}
