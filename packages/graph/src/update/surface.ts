/** Compares two outlines of a file by hashes, to find the keys under which other files would see a change. */
import { hashKey, hashScope, hashText, mix } from "../facts/hash";
import { forEachKey, namesakeKey } from "../facts/keys";
import { type Declaration, isInOneFile, type Outline, type Term } from "../facts/model";
import { directKey } from "../resolve/catalogue";

const mixId = (hash: number, id: number) => mix(mix(hash, id | 0), (id / 2 ** 32) | 0);

function hashTerms({ terms }: Outline): (hash: number, list: readonly Term[]) => number {
  const hashes = new Map<Term, number>();
  const mixTerms = (hash: number, list: readonly Term[]) =>
    list.reduce((sum, term) => mix(sum, hashes.get(term) ?? 0), mix(hash, list.length));
  for (const term of terms) {
    const own = mix(hashText(term.name, hashText(term.op)), term.detail);
    hashes.set(term, mixTerms(mixId(own, term.declaration?.id ?? 0), term.operands));
  }
  return mixTerms;
}

/** A hash of all that can be read from each declaration without a further lookup, which includes its owners. */
function hashDeclarations(outline: Outline): Map<Declaration, number> {
  const mixTerms = hashTerms(outline);
  const whole = new Map<Declaration, number>();
  const asOwner = new Map<Declaration, number>();
  const settings = hashText(JSON.stringify([outline.language, outline.settings]));
  for (const declaration of outline.declarations) {
    const { id, kind, flags, parent, scope, inner, type, required, shape } = declaration;
    let hash = mixId(parent ? (asOwner.get(parent) ?? 0) : settings, id);
    for (const word of [hashText(kind), flags, hashScope(scope ?? ""), hashScope(inner), required, hashText(shape)]) {
      hash = mix(hash, word);
    }
    hash = mixTerms(mixTerms(mixTerms(hash, type ? [type] : []), declaration.typeParameters), declaration.parameters);
    const withBases = mixTerms(hash, declaration.bases);
    whole.set(declaration, withBases);
    // A file's includes are read through its own key, so changing them leaves its members as they are.
    asOwner.set(declaration, parent ? withBases : hash);
  }
  return whole;
}

/** What other files can see of a file: for each hashed key, a hash of what is found under it. */
function surfaceOf(outline: Outline | undefined): Map<number, number> {
  const surface = new Map<number, number>();
  if (!outline) return surface;
  const hashes = hashDeclarations(outline);
  const add = (key: number, hash: number) => surface.set(key, mix(surface.get(key) ?? 0, hash));
  forEachKey(outline, (scope, name, declaration, idOnly) => {
    add(hashKey(scope, name), idOnly ? mixId(0, declaration.id) : (hashes.get(declaration) ?? 0));
    if (isInOneFile(scope)) add(namesakeKey(scope, name), hashScope(scope));
  });
  for (const [declaration, hash] of hashes) add(directKey(declaration), hash);
  return surface;
}

/** The keys under which a lookup would find something else in the new version of a file. */
export function changedKeys(before: Outline | undefined, after: Outline | undefined): number[] {
  const [old, fresh] = [surfaceOf(before), surfaceOf(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])].filter((key) => old.get(key) !== fresh.get(key));
}
