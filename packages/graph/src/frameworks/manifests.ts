import type { Framework } from "../facts/wiring/framework";

/** A `package.json` that depends on one of the packages. */
export const npmPackage = (...names: string[]): Framework["manifest"] => ({
  file: "(^|/)package\\.json$",
  text: `"(${names.join("|")})"\\s*:`,
});

/** A Python manifest that names one of the distributions. */
export const pythonPackage = (...names: string[]): Framework["manifest"] => ({
  file: "(^|/)(pyproject\\.toml|setup\\.(py|cfg)|Pipfile|requirements[^/]*\\.txt)$",
  text: `(^|["'\\s])(${names.join("|")})(?![\\w-])`,
});

/** A `go.mod` that requires the module itself, and not only through another. */
export const goModule = (path: string): Framework["manifest"] => ({
  file: "(^|/)go\\.mod$",
  text: `${path}\\b(?!.*// indirect)`,
});

/** A `Cargo.toml` that depends on the crate. */
export const rustCrate = (name: string): Framework["manifest"] => ({
  file: "(^|/)Cargo\\.toml$",
  text: `^(\\[.*dependencies\\.)?${name}(?![\\w-])`,
});
