import { hashKey, hashScope, hashText } from "../facts/hash";
import { forEachKey } from "../facts/keys";
import { type Declaration, filesScope, isInOneFile, nothing, type Outline, type Scope } from "../facts/model";
import { firstFrom, nearest } from "./paths";
import type { Tracker } from "./tracker";

/** The key that is recorded when a term points straight at a declaration, so that a change to it is still noticed. */
export const directKey = (declaration: Declaration): number => hashKey(declaration.id, "@itself");

/** A lookup that needs more files to be loaded: all that publish the key, or the `limit` nearest to a path. */
export interface LookupRequest {
  key: number;
  scope: Scope;
  name: string;
  near?: { from: string; limit: number };
}

/** Stands for the files that are not in memory. */
export interface OutlineSource {
  /** Whether the catalogue now holds all the files that a lookup needs. It may add them first. */
  covers(request: LookupRequest): boolean;
}

interface Table {
  hash: number;
  isInOneFile: boolean;
  names: Map<string, Declaration[]>;
}

const pathOf = (declaration: Declaration) => declaration.file.path;

/** The only way in which resolution sees other files. Every lookup is recorded, whether or not it finds anything. */
export class Catalogue {
  /** Absent when every file is in memory. */
  source: OutlineSource | undefined;
  readonly outlines = new Map<string, Outline>();
  readonly #tables = new Map<Scope, Table>();

  constructor(private readonly tracker: Tracker) {}

  add(outline: Outline): void {
    const { path } = outline;
    this.outlines.set(path, outline);
    forEachKey(outline, (scope, name, declaration) => {
      let table = this.#tables.get(scope);
      if (!table) {
        table = { hash: hashScope(scope), isInOneFile: isInOneFile(scope), names: new Map() };
        this.#tables.set(scope, table);
      }
      const list = table.names.get(name);
      if (!list) table.names.set(name, [declaration]);
      else if (pathOf(list.at(-1) ?? declaration) <= path) list.push(declaration);
      else list.splice(firstFrom(list, `${path}\0`, pathOf), 0, declaration);
    });
  }

  /** The declarations under a key, by path and then as written. */
  get(scope: Scope, name: string): readonly Declaration[] {
    const found = this.#find(scope, name, undefined);
    this.tracker.spendOnScan(found);
    return found;
  }

  /** How many declarations `get` would give. It is for a caller that will not read a long list. */
  count(scope: Scope, name: string): number {
    this.tracker.spend(1);
    return this.#find(scope, name, undefined).length;
  }

  /** At most `limit` declarations under a key that many files may share, nearest to a path first. */
  nearest(scope: Scope, name: string, from: string, limit: number): readonly Declaration[] {
    const found = this.#find(scope, name, { from, limit });
    this.tracker.spend(1);
    return found.length < 2 ? [...found] : nearest(found, from, limit, pathOf);
  }

  #find(scope: Scope, name: string, near: LookupRequest["near"]): readonly Declaration[] {
    const table = this.#tables.get(scope);
    const key = hashText(name, table ? table.hash : hashScope(scope));
    this.tracker.note(key);
    // The scope of one file is known only to those who have found that file, so it is in memory.
    if (!this.source || (table ? table.isInOneFile : isInOneFile(scope))) return table?.names.get(name) ?? nothing;
    if (this.source.covers({ key, scope, name, near })) {
      return (table ?? this.#tables.get(scope))?.names.get(name) ?? nothing;
    }
    this.tracker.miss();
    return nothing;
  }

  /** The names in a scope of one file. This is not recorded: the caller notes `namesakeKey` for each name that it seeks. */
  namesIn(scope: Scope): Iterable<string> {
    return this.#tables.get(scope)?.names.keys() ?? nothing;
  }

  /** Whether a file in memory publishes a key. This is not a lookup, and is not recorded. */
  isPublishedBy(path: string, scope: Scope, name: string): boolean {
    const list = this.#tables.get(scope)?.names.get(name) ?? nothing;
    return list[firstFrom(list, path, pathOf)]?.file.path === path;
  }

  file(path: string): Declaration | undefined {
    return this.get(filesScope, path)[0];
  }
}
