import { posix } from "node:path";
import type { DeclaredEntry, ProjectProfile } from "../../profile/project";

/** A module names no file. By custom, its front page is the file that is named after it, or `doc.go`. */
function readGoMod(text: string): DeclaredEntry[] {
  const module = /^module\s+(\S+)/m.exec(text)?.[1] ?? "";
  const name = posix.basename(module.replace(/\/v\d+$/, ""));
  return [{ label: `module ${module}`, candidates: [`${name}.go`, "doc.go"], declaration: module }];
}

export const goProject: ProjectProfile = {
  languages: ["go"],
  manifests: { "go.mod": readGoMod },
  isMain: ({ kind }) => kind === "function",
};
