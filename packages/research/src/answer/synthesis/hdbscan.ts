import type { Cluster as Merge } from "ml-hclust";

export interface HdbscanOptions {
  /** The fewest points that make a cluster; at least 2. */
  minClusterSize: number;
  /** The neighbours, the point itself among them, that set a point's core distance. `minClusterSize` by default. */
  minSamples?: number;
}

/** A cluster of the condensed tree: a branch of the hierarchy that lasts while only small parts fall off it. */
interface Branch {
  merge: Merge;
  stability: number;
  children: Branch[];
}

export const outlier = -1;

export function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += ((a[at] ?? 0) - (b[at] ?? 0)) ** 2;
  return Math.sqrt(sum);
}

function mutualReachability(points: readonly ArrayLike<number>[], minSamples: number): number[][] {
  const distances = points.map((a) => points.map((b) => distance(a, b)));
  const core = distances.map((row) => row.toSorted((a, b) => a - b)[Math.min(minSamples, row.length) - 1] ?? 0);
  return distances.map((row, a) => row.map((between, b) => Math.max(between, core[a] ?? 0, core[b] ?? 0)));
}

/** Equal points would have an infinite density, and stabilities would stop being numbers. */
const densityAt = ({ height }: Merge) => 1 / Math.max(height, 1e-12);

/** Follows a branch down from the density at which it appeared, until it splits in two clusters or runs out. */
function condense(top: Merge, birth: number, minClusterSize: number): Branch {
  let stability = 0;
  for (let merge = top; ; ) {
    const density = densityAt(merge);
    const large = merge.children.filter((child) => child.size >= minClusterSize);
    const survivor = large.length === 1 ? large[0] : undefined;
    stability += (merge.size - (survivor?.size ?? 0)) * (density - birth);
    if (!survivor) {
      return { merge: top, stability, children: large.map((child) => condense(child, density, minClusterSize)) };
    }
    merge = survivor;
  }
}

/** Excess of mass: a branch is kept unless its descendants together are more stable. */
function mostStable(branch: Branch): Branch[] {
  const below = branch.children.flatMap(mostStable);
  return below.reduce((sum, { stability }) => sum + stability, 0) > branch.stability ? below : [branch];
}

/** A label for each point: its cluster's number, or `outlier`. The whole set is never one cluster. */
export async function hdbscan(
  points: readonly ArrayLike<number>[],
  { minClusterSize, minSamples = minClusterSize }: HdbscanOptions,
): Promise<number[]> {
  const labels = points.map(() => outlier);
  if (points.length < 2 * minClusterSize) return labels;
  const { agnes } = await import("ml-hclust");
  const hierarchy = agnes(mutualReachability(points, minSamples), { isDistanceMatrix: true, method: "single" });
  const clusters = condense(hierarchy, 0, minClusterSize).children.flatMap(mostStable);
  for (const [label, { merge }] of clusters.entries()) {
    for (const point of merge.indices()) labels[point] = label;
  }
  return labels;
}
