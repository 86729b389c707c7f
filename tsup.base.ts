import type { Options } from "tsup";

/** The build that every package shares. `@x/common` is private, so it is inlined. */
export const library = (entry: string[], overrides: Options = {}): Options => ({
  entry,
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  noExternal: [/^@x\/common/],
  dts: true,
  ...overrides,
});
