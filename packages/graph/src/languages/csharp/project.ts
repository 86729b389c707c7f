import { posix } from "node:path";
import type { ProjectProfile } from "../../profile/project";

/** A program starts in `Main` or in top-level statements, and by custom either is in the project's `Program.cs`. */
export const csharpProject: ProjectProfile = {
  languages: ["csharp"],
  entryFiles: (paths) =>
    paths
      .filter((path) => posix.basename(path) === "Program.cs")
      .map((path) => ({
        path,
        label: path.includes("/") ? `program ${posix.basename(posix.dirname(path))}` : "program",
      })),
};
