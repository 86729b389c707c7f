import { parse } from "smol-toml";
import type { DeclaredEntry, ProjectProfile } from "../../profile/project";
import { stringsIn, valueAt } from "../settings";

/** Each `[[bin]]` table, then the program and the library that Cargo finds without being told. */
function readCargoToml(text: string): DeclaredEntry[] {
  const manifest = parse(text);
  const [crate = ""] = stringsIn(valueAt(manifest, "package", "name"));
  const programs = [manifest.bin ?? []].flat().map((table): DeclaredEntry => {
    const [name = crate] = stringsIn(valueAt(table, "name"));
    const [path] = stringsIn(valueAt(table, "path"));
    const usualPaths = [`src/bin/${name}.rs`, `src/bin/${name}/main.rs`, "src/main.rs"];
    return {
      label: `program ${name}`,
      candidates: path ? [path] : usualPaths,
      declaration: path ?? `"${name}"`,
      symbol: "main",
    };
  });
  const libraryPaths = [...stringsIn(valueAt(manifest, "lib", "path")), "src/lib.rs"];
  return [
    ...programs,
    { label: `program ${crate}`, candidates: ["src/main.rs"], declaration: crate, symbol: "main" },
    { label: `crate ${crate}`, candidates: libraryPaths, declaration: crate },
  ];
}

export const rustProject: ProjectProfile = {
  languages: ["rust"],
  manifests: { "Cargo.toml": readCargoToml },
  // A build script has a `main` too, but only Cargo runs it.
  isMain: ({ kind, path }) => kind === "function" && !/(^|\/)build\.rs$/.test(path),
};
