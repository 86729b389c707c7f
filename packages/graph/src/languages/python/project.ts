import { parse } from "smol-toml";
import type { DeclaredEntry, ProjectProfile } from "../../profile/project";
import { isRecord, stringsIn, valueAt } from "../settings";

/** The tables of `pyproject.toml` that map a command to `module:function`. */
const scriptTables = [
  ["project", "scripts"],
  ["project", "gui-scripts"],
  ["project", "entry-points", "console_scripts"],
  ["tool", "poetry", "scripts"],
  ["tool", "poetry", "plugins", "console_scripts"],
];

const filesOf = (module: string) =>
  ["", "src/", "lib/"].flatMap((base) =>
    [".py", "/__init__.py"].map((ending) => base + module.replaceAll(".", "/") + ending),
  );

function commandEntry(command: string, target: string): DeclaredEntry[] {
  const [declaration, module, symbol] = /^([\w.]+):(\w+)/.exec(target) ?? [];
  return declaration && module
    ? [{ label: `command ${command}`, candidates: filesOf(module), declaration, symbol }]
    : [];
}

function packageEntry(name: string | undefined): DeclaredEntry[] {
  if (!name) return [];
  return [
    { label: `package ${name}`, candidates: filesOf(name.toLowerCase().replaceAll("-", "_")), declaration: name },
  ];
}

function readPyproject(text: string): DeclaredEntry[] {
  const manifest = parse(text);
  const scripts = scriptTables.map((keys) => valueAt(manifest, ...keys)).filter(isRecord);
  const [name] = stringsIn(valueAt(manifest, "project", "name") ?? valueAt(manifest, "tool", "poetry", "name"));
  return [
    ...scripts
      .flatMap((table) => Object.entries(table))
      .flatMap(([command, target]) => commandEntry(command, stringsIn(target)[0] ?? "")),
    ...packageEntry(name),
  ];
}

/** `setup.py` is a program and `setup.cfg` an INI file, but both write `name = …` and `command = module:function`. */
function readSetup(text: string): DeclaredEntry[] {
  const scripts = /console_scripts\W*[^\][]*/.exec(text)?.[0] ?? "";
  const commands = [...scripts.matchAll(/([\w.-]{1,100})"?\s*=\s*["']?([\w.]+:\w+)/g)];
  return [
    ...commands.flatMap(([, command = "", target = ""]) => commandEntry(command, target)),
    ...packageEntry(/^\s*name\s*=\s*["']?([\w.-]+)/m.exec(text)?.[1]),
  ];
}

export const pythonProject: ProjectProfile = {
  languages: ["python"],
  manifests: { "pyproject.toml": readPyproject, "setup.py": readSetup, "setup.cfg": readSetup },
  entryFiles: (paths) =>
    paths.filter((path) => path.endsWith("/__main__.py")).map((path) => ({ path, label: "python -m" })),
};
