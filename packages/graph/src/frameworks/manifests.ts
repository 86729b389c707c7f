import type { Framework } from "../wiring/framework";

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
