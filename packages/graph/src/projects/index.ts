// The list of project profiles. A new language adds a `project.ts` to its folder, and names it here.
import { cProject } from "../languages/c/project";
import { goProject } from "../languages/go/project";
import { javaProject } from "../languages/java/project";
import { javascriptProject } from "../languages/javascript/project";
import { pythonProject } from "../languages/python/project";
import { rustProject } from "../languages/rust/project";
import type { ProjectProfile } from "./profile";

export const projectProfiles: readonly ProjectProfile[] = [
  javascriptProject,
  pythonProject,
  goProject,
  javaProject,
  cProject,
  rustProject,
];
