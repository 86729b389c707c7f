import type { Outline } from "../facts/model";
import { c } from "./c";
import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import type { Language } from "./language";
import { python } from "./python";
import { rust } from "./rust";

export const languages: readonly Language[] = [javascript, python, go, java, c, rust];

const byName = new Map(languages.flatMap((language) => language.names.map((name) => [name, language] as const)));

export const languageNamed = (name: string): Language | undefined => byName.get(name);

/** The language of a file that has code. */
export function languageOf(file: Outline): Language {
  const language = byName.get(file.language);
  if (!language) throw new Error(`${file.path} holds no code, so nothing in it can be resolved.`);
  return language;
}

export const familyOf = (file: Outline): string => byName.get(file.language)?.family ?? "";
