import type { ProjectProfile } from "../../profile/project";

export const kotlinProject: ProjectProfile = {
  languages: ["kotlin"],
  isMain: ({ kind }) => kind === "function" || kind === "method",
};
