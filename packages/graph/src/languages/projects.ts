// The list of project profiles. A new language adds a `project.ts` to its folder, and names it here.

import type { ProjectProfile } from "../profile/project";
import { cProject } from "./c/project";
import { csharpProject } from "./csharp/project";
import { goProject } from "./go/project";
import { javaProject } from "./java/project";
import { javascriptProject } from "./javascript/project";
import { kotlinProject } from "./kotlin/project";
import { phpProject } from "./php/project";
import { pythonProject } from "./python/project";
import { rubyProject } from "./ruby/project";
import { rustProject } from "./rust/project";

export const projectProfiles: readonly ProjectProfile[] = [
  javascriptProject,
  pythonProject,
  rubyProject,
  phpProject,
  goProject,
  javaProject,
  kotlinProject,
  cProject,
  rustProject,
  csharpProject,
];
