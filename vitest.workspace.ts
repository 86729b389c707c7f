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

/** One project for each package, and `repo` for the tests that span them. */
export default folders.map((root) => ({
  test: {
    name: root.split("/")[1] ?? "repo",
    root,
    include: ["test/**/*.test.ts"],
    exclude: ["test/install/**", "**/fixtures/**"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
