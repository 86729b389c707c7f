import type { GraphSymbol, SymbolKind } from "../types";
import type { CommentSyntax } from "./comments";

/** Symbols that run although no code names them. An answer about one is never complete. */
export interface UnnamedUse {
  kind: SymbolKind;
  name: RegExp;
  /** What runs it, as a clause: "the language calls it for an operator". */
  by: string;
  /** Set when the caller is the runtime, and so never the repository's own code. */
  cause?: "outside";
  /** Set when the rule fits so many symbols that it only keeps one that nothing uses from being shown as dead. */
  whenUnused?: boolean;
}

/** What the proof of coverage must know of a language. With none of it, a symbol is used only under its own name. */
interface UseRules {
  /** The other names by which conventions reach a symbol, such as `remark` for `getRemark`. */
  derivedNames?(symbol: GraphSymbol): string[];
  /** Joins several names in one key or string, as `__` does in `weight__gt`. */
  nameSeparator?: string;
  /** A global pattern whose first group is a name that a string captures, as `{LIMIT}` does in Rust. */
  namesInStrings?: RegExp;
  /** Set where the text around the code is a template. A global pattern for its code, beyond the common marks. */
  codeInText?: RegExp;
  /** A pattern whose first group is the name of a file's default export, which importers may call anything. */
  defaultExport?: RegExp;
  unnamedUses?: readonly UnnamedUse[];
  /** The annotations that only tell a test runner what to run. */
  testMarks?: RegExp;
  /** The symbols that a program can find by a plain name in a string. By default, all. */
  foundByName?: "members" | "functions" | "all";
  /** A member can be written without a receiver. */
  bareMembers?: boolean;
  /** A module can be passed around, so a receiver of unknown type may be one. */
  modulesAreValues?: boolean;
  /** An object fits an interface by its shape, and the resolver gives no edge for that. */
  fitsByShape?: boolean;
  /** The scripts of pages and single-file components are written in this language. */
  runsInPages?: boolean;
}

/**
 * What is known of a language without parsing it. Queries and other packages read profiles, so a language's
 * `profile.ts` must import nothing from its extractor.
 */
export interface LanguageProfile extends UseRules {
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
  /** Tests are written inside source files. The graph marks their symbols with `test`. */
  inlineTests?: boolean;
}

/** Finds a language by the chunker's name for it. The engine is handed one of these, and imports no language. */
export class Registry<Entry extends LanguageProfile = LanguageProfile> {
  readonly #byName: ReadonlyMap<string, Entry>;

  /** `standIn` makes an entry for a language that has a grammar and no entry of its own. */
  constructor(
    readonly all: readonly Entry[],
    readonly standIn?: (language: string) => Entry,
  ) {
    this.#byName = new Map(all.flatMap((entry) => entry.names.map((name) => [name, entry] as const)));
  }

  /** Undefined for a language that has no graph. */
  named(language: string | undefined): Entry | undefined {
    return this.#byName.get(language ?? "");
  }
}
