import { posix } from "node:path";
import type { ProjectProfile } from "../../profile/project";

/** A gem's manifest is a program, so its entry points are taken from the layout that RubyGems expects. */
function entryFiles(paths: readonly string[]): { path: string; label: string }[] {
  const all = new Set(paths);
  return paths.flatMap((path) => {
    const { dir, name, base, ext } = posix.parse(path);
    if (base === "config.ru") return { path, label: "Rack application" };
    if (posix.basename(dir) === "exe") return { path, label: `command ${name}` };
    if (ext !== ".gemspec") return [];
    const front = [name, name.replaceAll("-", "/")]
      .map((stem) => posix.join(dir, "lib", `${stem}.rb`))
      .find((one) => all.has(one));
    return front ? { path: front, label: `gem ${name}` } : [];
  });
}

export const rubyProject: ProjectProfile = { languages: ["ruby"], entryFiles };
