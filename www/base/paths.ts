/** The folder of a path with "/" between its parts. Empty if it has none. */
export const dirName = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The folders that hold a path, nearest first. The last is the top, which is empty. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  for (let rest = path; rest !== ''; rest = dirName(rest)) folders.push(dirName(rest));
  return folders;
}
