import type { ProjectProfile } from "../../profile/project";

const MAX_HEADERS = 3;

/** A program starts at `main`, and a library is entered through its most used headers under `include/`. */
export const cProject: ProjectProfile = {
  languages: ["c", "cpp"],
  isMain: ({ kind }) => kind === "function",
  entryFiles: (paths, usage) =>
    paths
      .filter((path) => /^include\/.*\.h(pp|h)?$/.test(path))
      .sort((a, b) => (usage.get(b) ?? 0) - (usage.get(a) ?? 0))
      .slice(0, MAX_HEADERS)
      .map((path) => ({ path, label: "public header" })),
};
