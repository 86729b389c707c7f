import { posix } from "node:path";
import { parse } from "jsonc-parser";
import type { DeclaredEntry, ProjectProfile } from "../../profile/project";

const MAX_DEPTH = 5;

/** The paths in a value of `package.json`. Those in `exports` may be nested under conditions. */
function pathsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (!value || typeof value !== "object" || depth >= MAX_DEPTH) return [];
  return Object.values(value).flatMap((each) => pathsIn(each, depth + 1));
}

/** A package names its built files, so the sources that they probably come from are tried too. */
function sourcesOf(built: string): string[] {
  const stem = posix.normalize(built).replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
  const stems = [stem.replace(/^(dist|build|lib|out)\/((esm|cjs)\/)?/, "src/"), stem, `${stem}/index`];
  return stems.flatMap((each) => [".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ""].map((ending) => each + ending));
}

function readPackageJson(text: string): DeclaredEntry[] {
  const { name, bin, main, module, exports }: Record<string, unknown> = Object(parse(text));
  const title = typeof name === "string" ? name : "";
  const commands = Object.entries(typeof bin === "string" ? { [title]: bin } : Object(bin));
  const targets = [...pathsIn([Object(exports)["."] ?? exports, module, main]), "index.js", "src/index.js"];
  return [
    ...commands.map(([command, file]) => ({
      label: `command ${command}`,
      candidates: pathsIn(file).flatMap(sourcesOf),
      declaration: '"bin"',
    })),
    {
      label: `package ${title}`.trim(),
      candidates: targets.flatMap(sourcesOf),
      declaration: main ? '"main"' : exports ? '"exports"' : '"name"',
    },
  ];
}

export const javascriptProject: ProjectProfile = {
  languages: ["javascript", "typescript", "tsx", "vue", "svelte"],
  manifests: { "package.json": readPackageJson },
};
