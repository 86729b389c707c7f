/** How many leading folders two paths share. */
export function sharedDepth(a: string, b: string): number {
  let depth = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") depth++;
  return depth;
}

/** The paths that share the most folders with `from` come first. Otherwise the order is kept. */
export const nearestFirst = (paths: readonly string[], from: string): string[] =>
  paths
    .map((path) => ({ path, depth: sharedDepth(path, from) }))
    .sort((a, b) => b.depth - a.depth)
    .map(({ path }) => path);

/** Whether a path is one of the files or folders, or inside one. With none given, every path is. */
export const isWithin = (path: string, folders?: readonly string[]): boolean =>
  folders?.some((folder) => path === folder || path.startsWith(`${folder}/`)) ?? true;
