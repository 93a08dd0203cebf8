/** The folder of a path with "/" between its parts. Empty if it has none. */
export const dirName = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
