import type { ProjectProfile } from "../../profile/project";

export const javaProject: ProjectProfile = {
  languages: ["java"],
  isMain: ({ kind }) => kind === "method",
};
