/** The keys under which other files find the declarations of a file. */
import { hashKey } from "./hash";
import { type Declaration, filesScope, isInOneFile, isSymbol, type Outline, type Scope } from "./model";

/** The scope in which all methods of a family are found by name alone, as candidates for an unknown receiver. */
export const methodsScope = (family: string): string => `${family}@methods`;

/**
 * The key that changes when any scope of a single file gains or loses a name, and so stands for many missed lookups.
 * Scopes made by `fileScope` have keys apart from those of declarations, so an import does not count as an export.
 */
export const namesakeKey = (like: Scope, name: string): number => hashKey(`@any ${typeof like}`, name);

/**
 * Visits every key under which a file's declarations are found. With `idOnly`, readers use only the declaration's id.
 */
export function forEachKey(
  outline: Outline,
  visit: (scope: Scope, name: string, declaration: Declaration, idOnly: boolean) => void,
): void {
  const methods = methodsScope(outline.family);
  for (const declaration of outline.declarations) {
    const { kind, scope, name, keys } = declaration;
    if (kind === "file") visit(filesScope, outline.path, declaration, false);
    if (scope !== undefined) visit(scope, name, declaration, false);
    if (kind === "method" && isSymbol(declaration)) visit(methods, name, declaration, true);
    for (const key of keys) visit(key[0], key[1], declaration, false);
  }
}

/** The hashed keys by which a file is found when it is not in memory. */
export function publishedKeys(outline: Outline): Int32Array {
  const keys = new Set<number>();
  forEachKey(outline, (scope, name) => {
    if (!isInOneFile(scope)) keys.add(hashKey(scope, name));
  });
  return new Int32Array([...keys]);
}
