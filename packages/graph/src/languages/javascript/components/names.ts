import { baseNameOf } from "../../../resolve/paths";

/** `RecipeCard` for `recipe-card`. */
export const pascalCase = (name: string): string =>
  name.replace(/(?:^|[^\p{L}\p{N}]+)([\p{L}\p{N}]?)/gu, (_, first: string) => first.toUpperCase());

export const camelCase = (name: string): string => pascalCase(name).replace(/^./, (first) => first.toLowerCase());

/** A file's path without its extension, and without a last part that only says `index`. */
export const stemOf = (path: string): string => path.replace(/(\/index)?(\.(client|server|global))?\.\w+$/, "");

/** A component is named after its file, or after the folder of an `index.vue`. */
export const componentNameOf = (path: string): string => pascalCase(baseNameOf(stemOf(path))) || "Component";
