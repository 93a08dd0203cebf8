/** The files that other programs leave beside a log. They have its name or its bytes, and would be taken for logs. */
import type { Problem } from '../base/problem.js';
import { baseName, type Listing } from './origin.js';

interface Rule {
  /** Matches a file's name. Its groups, joined, are the name of the original. */
  name: RegExp;
  /** A real log may have such a name, as by `filename_suffix`, so the original must lie beside it. */
  needsOriginal?: true;
}

/** They hold none of a log's points. */
const NOTES: Rule[] = [
  // Streams of NTFS, which become files in WSL. Windows shows their colon as U+F03A, and some tools drop it.
  { name: /^(.+?)[:_\uf03a]?Zone\.Identifier(?:[:\uf03a]\$DATA)?$/ },
  { name: /^(.+)[:\uf03a](?:com\.(?:dropbox|apple)\.[\w.]+|SmartScreen|mshield|sec\.endpointdlp)$/ },
  // macOS, and Hadoop's checksums.
  { name: /^\._(.+)$/ },
  { name: /^\.(.+)\.(?:icloud|crc)$/ },
  // Vim and Kate; Emacs; LibreOffice; Excel.
  { name: /^\.(.+)\.(?:sw[a-px]|un~|kate-swp)$/ },
  { name: /^\.#(.+)$/ },
  { name: /^\.~lock\.(.+)#$/ },
  { name: /^~\$(.+)$/ },
  { name: /^(.+)\.(?:aria2|swp|dvc|md5|sha1|sha256|sha512)$/ },
  { name: /^(.+)\.(?:lock|metadata|crc|sw[no])$/, needsOriginal: true },
];

/** Copies that are still being written, or were given up. */
const PARTIAL_COPIES: Rule[] = [
  // rsync adds six random characters, and openrsync ten. They may look like an extension or a host's name.
  { name: /^\.(.+)\.(?=\w*[a-z])(?=\w*[A-Z])(?:[a-zA-Z\d]{6}|[a-zA-Z\d]{10})$/ },
  { name: /^\.(.*tfevents\.\d+\..+|.+\.(?:[ct]sv|jsonl?))\.(?:[a-zA-Z\d]{6}|[a-zA-Z\d]{10})$/ },
  { name: /^\.(.+)\.(?:[a-zA-Z\d]{6}|[a-zA-Z\d]{10})$/, needsOriginal: true },
  // The AWS CLI adds eight hexadecimal digits in either case. They may look like a date or a commit.
  { name: /^(.+)\.(?=\w*[a-f])(?=\w*[A-F])[a-fA-F\d]{8}$/ },
  { name: /^(.+\.(?:[ct]sv|jsonl?))\.(?!\d+$)[a-fA-F\d]{8}$/ },
  { name: /^(.+)\.(?!\d+$)[a-fA-F\d]{8}$/, needsOriginal: true },
  // rclone, in its two styles; gsutil and gcloud; AzCopy; MinIO; Hadoop; TensorFlow's atomic writes.
  { name: /^(.+)\.(?:[a-f\d]{7,8}|[a-z]{7}\d)\.partial$/ },
  { name: /^(.+)_\.gstmp$/ },
  { name: /^\.azDownload-[a-f\d-]{36}-(.+)$/ },
  { name: /^(.+)\.(?:part\.minio|_COPYING_|tmp[a-f\d]{32})$/ },
  // Syncthing; Nextcloud; Unison.
  { name: /^(?:\.syncthing\.|~syncthing~)(.+)\.tmp$/ },
  { name: /^\.(.+)\.~[a-f\d]+$/ },
  { name: /^\.unison\.(.+)\.\w+\.unison\.tmp$/ },
  // Browsers and other downloaders. Firefox puts random characters after the first dot.
  { name: /^(.+)\.(?:crdownload|crswap|opdownload|filepart|gstmp|!sync|!qB|!ut)$/ },
  { name: /^([^.]+)\.[\w-]{8}(\..+)\.part$/, needsOriginal: true },
  { name: /^(.+)\.(?:part|partial|download|incomplete|te?mp)$/, needsOriginal: true },
  { name: /^(.+\.(?:[ct]sv|jsonl?|gz|zip))\.(?:\w+\.)?(?:part|partial|download|incomplete)$/ },
  // Editors, while they save; and deleted files that a program on NFS or FUSE still has open.
  { name: /^#(.+)#$/ },
  { name: /^(.+)___jb_(?:tmp|old)___$/ },
  { name: /^\.(?:goutputstream-\w{6}|nfs[a-f\d]{8,}|fuse_hidden[a-f\d]{16})$/ },
];

/** Without its original, a backup is all that is left of a log. */
const BACKUPS: Rule[] = [
  { name: /^(.+)\.(?:bak|backup|old|orig|save|~\d+~)$/i, needsOriginal: true },
  { name: /^(.+)~$/, needsOriginal: true },
  { name: /^(.+)\.sync-conflict-\d{8}-\d{6}-\w{7}(\.[^.]*)?$/, needsOriginal: true },
];

const DOWNLOAD_NOTE = /(^|\/)\.?huggingface\/(download|upload)\/.+\.(lock|metadata|incomplete)$/;
/** Safari keeps a download in a folder until it is whole. */
const SAFARI_DOWNLOAD = /(^|\/)([^/]+)\.download\/\2$/;
/** No file system allows a longer name. The patterns may take quadratic time. */
const MAX_NAME_LENGTH = 255;

interface File {
  path: string;
  size: number;
  direct?: boolean;
}

type Sizes = ReadonlyMap<string, number>;

interface Match {
  rule: Rule;
  /** A path, at which there may be no file. */
  original: string;
}

function firstMatch(rules: readonly Rule[], { path, direct }: File, sizes: Sizes): Match | undefined {
  const name = baseName(path);
  if (name.length > MAX_NAME_LENGTH) return undefined;
  for (const rule of rules) {
    const parts = rule.name.exec(name)?.slice(1);
    if (!parts) continue;
    const original = path.slice(0, -name.length) + parts.join('');
    // A file that the user named is meant, unless it was only selected along with its original.
    if (sizes.has(original) || !(rule.needsOriginal || direct)) return { rule, original };
  }
  return undefined;
}

/** Nothing for any other file. There is a `reason` to tell if the file may have points that no other has. */
function asSideFile(file: File, sizes: Sizes): { reason?: string } | undefined {
  const hasContents = (path: string) => (sizes.get(path) ?? 0) > 0;
  const unfinished = 'an unfinished copy or download; open it by itself to read it';
  if (!file.direct && DOWNLOAD_NOTE.test(file.path)) return {};
  if (!file.direct && SAFARI_DOWNLOAD.test(file.path)) return { reason: unfinished };
  if (firstMatch(NOTES, file, sizes)) return {};
  const copy = firstMatch(PARTIAL_COPIES, file, sizes);
  if (copy) return hasContents(copy.original) && !copy.rule.needsOriginal ? {} : { reason: unfinished };
  const backup = file.direct ? undefined : firstMatch(BACKUPS, file, sizes);
  if (!backup || !hasContents(backup.original)) return undefined;
  return { reason: `a backup of ${baseName(backup.original)}; open it by itself to read it` };
}

/** Whether the name shows it, whatever lies beside the file. */
export const isSideFile = (path: string): boolean => asSideFile({ path, size: 0 }, new Map()) !== undefined;

export function leaveOutSideFiles<Listed extends File>(
  files: readonly Listed[],
): { kept: Listed[]; skipped: Problem[] } {
  const sizes = new Map(files.map(({ path, size }) => [path, size]));
  const kept: Listed[] = [];
  const skipped: Problem[] = [];
  for (const file of files) {
    const side = asSideFile(file, sizes);
    if (!side) kept.push(file);
    else if (side.reason) skipped.push({ kind: 'skipped', file: file.path, message: side.reason });
  }
  return { kept, skipped: skipped.sort((a, b) => (a.file < b.file ? -1 : 1)) };
}

export function withoutSideFiles(listing: Listing): Listing {
  const { kept, skipped } = leaveOutSideFiles(listing.entries);
  return { ...listing, entries: kept, problems: [...listing.problems, ...skipped] };
}
