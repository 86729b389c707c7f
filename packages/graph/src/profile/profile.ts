import type { CommentSyntax } from "./comments";

/**
 * What is known of a language without parsing it. Queries and other packages read profiles, so a language's
 * `profile.ts` must import nothing from its extractor.
 */
export interface LanguageProfile {
  /** The chunker's names for the languages that this profile covers, such as `c` and `cpp`. */
  names: readonly string[];
  /** Languages of one family can use each other's symbols. Each keeps its own profile, extractor and rules. */
  family: string;
  comments: CommentSyntax;
  /**
   * What several functions of one name in one scope are.
   * - `arguments`: separate functions, and the arguments of a call pick one. The nearest type that has the name hides
   *   the overloads of its supertypes, as in C++.
   * - `inherited`: the same, but the overloads of supertypes compete too, as in Java.
   * - `signatures`: descriptions of a single function, as in TypeScript. A language with no overloading, in which a
   *   method overrides by its name alone, is of this kind too.
   */
  overloads: "arguments" | "inherited" | "signatures";
  /** An import names a whole folder. Its edge lands on one file there, which only stands for the others. */
  importsFolders?: boolean;
  /**
   * Set where the import of a deleted file looks like the import of a library, so that only a text search can find it.
   * `pattern` is a regular expression for the start of such a line, and `extensions` are those of importable files.
   */
  importLine?: { pattern: string; extensions: readonly string[] };
  /** Tests are written inside source files. The graph marks their symbols with `test`. */
  inlineTests?: boolean;
}

/** Finds a language by the chunker's name for it. The engine is handed one of these, and imports no language. */
export class Registry<Entry extends LanguageProfile = LanguageProfile> {
  readonly #byName: ReadonlyMap<string, Entry>;

  constructor(readonly all: readonly Entry[]) {
    this.#byName = new Map(all.flatMap((entry) => entry.names.map((name) => [name, entry] as const)));
  }

  /** Undefined for a language that has no graph. */
  named(language: string | undefined): Entry | undefined {
    return this.#byName.get(language ?? "");
  }
}
