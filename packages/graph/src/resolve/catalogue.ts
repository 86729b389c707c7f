import { compareText } from "@x/common";
import { hashKey, hashScope, hashText } from "../facts/hash";
import { type Declaration, filesScope, isSymbol, nothing, type Outline, type Scope } from "../facts/model";
import { nearest } from "./paths";
import type { Tracker } from "./tracker";

/** The scope in which all methods of a family are found by name alone, as candidates for an unknown receiver. */
export const methodsScope = (family: string): string => `${family}@methods`;

/** The key that is recorded when a term points straight at a declaration, so that a change to it is still noticed. */
export const directKey = (declaration: Declaration): number => hashKey(declaration.id, "@itself");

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

/** A lookup that needs more files to be loaded: all that publish the key, or the `limit` nearest to a path. */
export interface LookupRequest {
  key: number;
  scope: Scope;
  name: string;
  near?: { from: string; limit: number };
}

/** Stands for the files that are not in memory. It says whether a lookup can be answered without them. */
export interface OutlineSource {
  covers(request: LookupRequest): boolean;
}

interface Table {
  hash: number;
  names: Map<string, Declaration[]>;
}

const pathOf = (declaration: Declaration) => declaration.file.path;

/** The only way in which resolution sees other files. Every lookup is recorded, whether or not it finds anything. */
export class Catalogue {
  /** Absent when every file is in memory. */
  source: OutlineSource | undefined;
  readonly outlines = new Map<string, Outline>();
  readonly #tables = new Map<Scope, Table>();
  readonly #unsorted = new Set<Declaration[]>();

  constructor(private readonly tracker: Tracker) {}

  add(outline: Outline): void {
    this.outlines.set(outline.path, outline);
    forEachKey(outline, (scope, name, declaration) => {
      let table = this.#tables.get(scope);
      if (!table) {
        table = { hash: hashScope(scope), names: new Map() };
        this.#tables.set(scope, table);
      }
      const list = table.names.get(name);
      if (!list) return void table.names.set(name, [declaration]);
      if (pathOf(list.at(-1) ?? declaration) > outline.path) this.#unsorted.add(list);
      list.push(declaration);
    });
  }

  /** The declarations under a key, by path and then as written. */
  get(scope: Scope, name: string, near?: LookupRequest["near"]): readonly Declaration[] {
    if (this.#unsorted.size > 0) this.#sort();
    const table = this.#tables.get(scope);
    const key = hashText(name, table ? table.hash : hashScope(scope));
    this.tracker.note(key);
    // A scope that is an id belongs to one file, which is in memory if its id is known.
    if (this.source && typeof scope === "string" && !this.source.covers({ key, scope, name, near })) {
      this.tracker.miss();
      return nothing;
    }
    return table?.names.get(name) ?? nothing;
  }

  /** At most `limit` declarations under a key that many files may share, nearest to a path first. */
  nearest(scope: Scope, name: string, from: string, limit: number): readonly Declaration[] {
    const found = this.get(scope, name, { from, limit });
    return found.length < 2 ? found : nearest(found, from, limit, pathOf);
  }

  /** The files in memory that publish a key. This is not a lookup, and is not recorded. */
  publishersOf(scope: Scope, name: string): Set<string> {
    return new Set(this.#tables.get(scope)?.names.get(name)?.map(pathOf));
  }

  file(path: string): Declaration | undefined {
    return this.get(filesScope, path)[0];
  }

  #sort(): void {
    for (const list of this.#unsorted) list.sort((a, b) => compareText(pathOf(a), pathOf(b)));
    this.#unsorted.clear();
  }
}
