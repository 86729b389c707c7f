import type { DeclaredEntry, ProjectProfile } from "../../profile/project";
import { stringsIn, valueAt } from "../settings";

const readComposer = (text: string): DeclaredEntry[] =>
  stringsIn(valueAt(JSON.parse(text), "bin")).map((path) => ({
    label: `command ${path.replace(/.*\//, "")}`,
    candidates: [path.replace(/^\.\//, "")],
    declaration: path,
  }));

const frontController = /^(index\.php|(.*\/)?(public|public_html|web|webroot|www|htdocs)\/index\.php)$/;
const consoleScript = /^(artisan|bin\/console)$/;

export const phpProject: ProjectProfile = {
  languages: ["php"],
  manifests: { "composer.json": readComposer },
  entryFiles: (paths) => [
    ...paths.filter((path) => frontController.test(path)).map((path) => ({ path, label: "web requests" })),
    ...paths.filter((path) => consoleScript.test(path)).map((path) => ({ path, label: "console commands" })),
  ],
};
