/** What differs between systems in watching files. */
export interface WatchRules {
  /** Whether one watch covers the whole tree, ignored folders too. Otherwise each folder needs its own. */
  recursive: boolean;
  /** Whether a marker's event proves that every earlier change has been reported. If not, each query scans. */
  markerIsProof: boolean;
}

/** Linux's numbers for the file systems that another machine, or a container's host, can change with no event here. */
const sharedFileSystems = new Set(
  Object.values({
    nfs: 0x6969,
    smb: 0x517b,
    smb2: 0xfe534d42,
    cifs: 0xff534d42,
    plan9: 0x01021997,
    fuse: 0x65735546,
    ceph: 0x00c36400,
    afs: 0x5346414f,
    lustre: 0x0bd00bd0,
    virtualBox: 0x786f4256,
  }),
);

/**
 * Linux puts the events of all of a process's watches in one queue, in order. macOS delays and merges events, and
 * Windows has a queue for each watch, so there a marker can overtake an edit. `fileSystem` is the `type` from `statfs`.
 */
export function watchRules(platform: NodeJS.Platform, fileSystem: number): WatchRules {
  return {
    recursive: platform === "darwin" || platform === "win32",
    markerIsProof: platform === "linux" && !sharedFileSystems.has(fileSystem),
  };
}

/** An event's file name with forward slashes. Outside Windows, a backslash is part of a name. */
export const eventPath = (platform: NodeJS.Platform, name: string): string =>
  platform === "win32" ? name.replaceAll("\\", "/") : name;
