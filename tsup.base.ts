import type { Options } from "tsup";

/** The build that every package shares. The private packages are inlined. */
export const library = (entry: string[], overrides: Options = {}): Options => ({
  entry,
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  noExternal: [/^@x\/(common|files|programs|storage)/],
  dts: true,
  ...overrides,
});
