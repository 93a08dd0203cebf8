/**
 * A graph is an attachment in its run's folder, named by its tag and by how it is written. Reports and sites store
 * these names, with the bytes that the event file had.
 */

const GRAPH_EXTENSION = '.tensorpane-graph';

/** A tag may have slashes, so these and the escape itself are escaped. */
export function graphPath(run: string, tag: string, form: string): string {
  const name = tag.replace(/[%/\\]/g, encodeURIComponent);
  return `${run === '.' ? '' : `${run}/`}${name}.${form}${GRAPH_EXTENSION}`;
}

export function graphAt(path: string): { run: string; tag: string; form: string } {
  const slash = path.lastIndexOf('/');
  const parts = path.slice(slash + 1, -GRAPH_EXTENSION.length).split('.');
  const tag = parts.slice(0, -1).join('.');
  return {
    run: slash < 0 ? '.' : path.slice(0, slash),
    tag: tag.replace(/%(25|2F|5C)/g, decodeURIComponent),
    form: parts.at(-1) ?? '',
  };
}
