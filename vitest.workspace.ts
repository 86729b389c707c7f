const folders = [
  "packages/common",
  "packages/files",
  "packages/programs",
  "packages/storage",
  "packages/chunker",
  "packages/graph",
  "packages/search",
  "packages/providers",
  "packages/indexer",
  "packages/research",
  "apps/cli",
  "apps/mcp",
  ".",
];

/** Their tests replace modules, so each file needs a process of its own. The others share one, and load their code once. */
const isolated = ["packages/common", "packages/chunker", "packages/providers", "packages/indexer", "."];

/** One project for each package, and `repo` for the tests that span them. */
export default folders.map((root) => ({
  test: {
    name: root.split("/")[1] ?? "repo",
    root,
    include: ["test/**/*.test.ts"],
    exclude: ["test/install/**", "**/fixtures/**"],
    isolate: isolated.includes(root),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
