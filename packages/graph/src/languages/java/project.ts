import type { ProjectProfile } from "../../projects/profile";

export const javaProject: ProjectProfile = {
  languages: ["java"],
  isMain: ({ kind }) => kind === "method",
};
