/** Fills placeholders in from the settings of the application that a file belongs to. */
import { settingKey } from "../../facts/wiring/read/settings";
import { hole, type Settings, wireKeys, wiringScope } from "../../facts/wiring/wire";
import type { World } from "../world";

/** The innermost placeholder. Kotlin writes a backslash before it. */
const placeholder = /\\?\$\{([\w.-]+)(?::([^{}]*))?\}/;
/** A setting may hold another placeholder, even its own. */
const maxReplacements = 12;

/** A placeholder with neither a setting nor a default becomes a hole. */
export function withSettings(world: World, path: string, text: string): string {
  if (!text.includes("${")) return text;
  const nearestFirst = world.catalogue
    .get(wiringScope, wireKeys.settings)
    .map(({ file }) => file.settings as Settings)
    .filter(({ folder }) => path.startsWith(folder))
    .sort((a, b) => b.folder.length - a.folder.length);
  const settingOf = (key: string) => nearestFirst.find(({ values }) => Object.hasOwn(values, key))?.values[key];
  let filled = text;
  for (let count = 0; count < maxReplacements; count++) {
    filled = filled.replace(placeholder, (_, key, fallback) => settingOf(settingKey(key)) ?? fallback ?? hole);
  }
  return filled;
}
