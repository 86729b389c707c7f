import { EventEmitter } from "node:events";
import * as fs from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import { eventPath, watchRules } from "../src/freshness/watch-rules";
import { Watcher } from "../src/freshness/watcher";
import { scratch } from "./scratch";

vi.mock("node:fs", { spy: true });
afterEach(() => vi.resetAllMocks());

const [ext4, nfs, plan9] = [0xef53, 0x6969, 0x01021997];

it.each([
  ["linux", ext4, { recursive: false, markerIsProof: true }],
  ["linux", nfs, { recursive: false, markerIsProof: false }],
  ["linux", plan9, { recursive: false, markerIsProof: false }],
  ["darwin", 26, { recursive: true, markerIsProof: false }],
  ["win32", 0, { recursive: true, markerIsProof: false }],
  ["freebsd", 0, { recursive: false, markerIsProof: false }],
])("believes a marker only on Linux's local file systems: %s, %i", (platform, fileSystem, rules) => {
  expect(watchRules(platform, fileSystem)).toEqual(rules);
});

it("takes a backslash for a separator only on Windows", () => {
  expect(["win32", "darwin"].map((platform) => eventPath(platform, "a\\b"))).toEqual(["a/b", "a\\b"]);
});

it.each([
  ["darwin", "/"],
  ["win32", "\\"],
])("on %s, always scans, and starts no update for a write to an ignored folder", async (platform, separator) => {
  const folder = scratch({ ".gitignore": "out/\n", "out/a.js": "", "src/a.js": "", ".git/HEAD": "", ".cairn/x": "" });
  vi.mocked(fs.watch).mockImplementation(() => Object.assign(new EventEmitter(), { close() {} }));
  const onChange = vi.fn();
  const watcher = new Watcher(folder.root, folder.at(".cairn"), onChange, platform);
  await watcher.arm();
  expect(await watcher.provesCurrent()).toBe(false);
  expect(vi.mocked(fs.watch).mock.calls).toEqual([[folder.root, { recursive: true }, expect.any(Function)]]);

  const startsUpdate = (path) => {
    onChange.mockClear();
    vi.mocked(fs.watch).mock.calls[0][2]("change", path.replaceAll("/", separator));
    return onChange.mock.calls.length > 0;
  };
  const noticed = ["top.js", "src/a.js", ".git/index", ".git/info/exclude"];
  const ignored = ["out/a.js", "out/deep/b.js", ".git/objects/ab/cd", ".cairn/index.db"];
  expect([...noticed, ...ignored].filter(startsUpdate)).toEqual(noticed);
});
