import type { ParsedFile } from "@x/chunker/internal";
import type { FactsBuilder } from "../facts/builder";
import type { Declaration, NameRules, Outline, Space } from "../facts/model";
import type { SyntaxNode } from "../facts/syntax";
import type { Arguments } from "../resolve/overloads";
import type { ModuleValue, Value } from "../resolve/values";
import type { World } from "../resolve/world";

/** The declaration that a call is attributed to, and the others that a different build might pick. */
export interface Linked {
  target: Declaration;
  alternatives?: readonly Declaration[];
}

/**
 * All that the graph knows of a language. The functions that take a `World` must read other files only through its
 * catalogue, which is how an update knows what to resolve again.
 */
export interface Language extends NameRules {
  /** Languages of one family can call each other. */
  family: string;
  /** The chunker's names for the languages of the family. */
  names: readonly string[];
  extract(facts: FactsBuilder, parsed: ParsedFile, root: SyntaxNode): void;
  /** Is shown every file that is not code, and records the settings of those that are its manifests. */
  readManifest?(facts: FactsBuilder, text: string): void;

  /** Types of the standard library that carry other types, in the notation of `resolve/library.ts`. */
  library: string;
  /**
   * `arguments`: functions of one name are separate, and a call picks one. `inherited`: those of supertypes compete
   * too. `signatures`: they describe a single function.
   */
  overloads: "arguments" | "inherited" | "signatures";
  /** A nested module does not see the names of the one around it. */
  closedModules?: boolean;
  /** Members can be declared apart from their type. */
  extensions?: boolean;
  /** A lambda can stand for an interface with one abstract method. */
  functionalInterfaces?: boolean;
  /** Outside functions do not hand back a plain value of ours that they were given, though they may open a container. */
  opaqueResults?: boolean;
  /** A variable can hold a class and be used as a type. */
  typesAreValues?: boolean;
  /** Among supertypes, the least deeply nested member wins, rather than the leftmost. */
  shallowestMember?: boolean;
  /** A type implements every interface whose methods it has. This says whether two files can be in one program. */
  structuralPeers?(world: World, type: Outline, contract: Outline): boolean;
  /** How well a value of one outside type fits a parameter of another, as a `Fit`. */
  conversion?(from: string, to: string): number | undefined;
  /** A one-argument constructor converts its argument without being named. */
  implicitConstructors?: boolean;

  findModule(world: World, specifier: string, context: Declaration): Value;
  /** A member that the module does not declare, such as a module inside a package. */
  findSubmodule?(world: World, module: ModuleValue, name: string, file: Outline): Value | undefined;
  /**
   * A name that nothing in scope provides. By default it is from outside the repository. `isExplained` says that an
   * import which could not be followed may provide it.
   */
  findGlobal?(world: World, name: string, file: Outline, space: Space, isExplained: boolean): Value | undefined;
  /** A function that is not in scope, but is found through the types of its arguments. */
  findByArguments?(world: World, name: string, args: Arguments, file: Outline): Value | undefined;
  /** A namespace inside a shared scope. Namespaces are kept apart because thousands of files can declare the same one. */
  findNamespace?(world: World, scope: string, name: string): Value | undefined;
  /** Of the declarations in a scope that files share, those that `file` means. */
  visible?(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[];
  /** The declarations without a body that a definition belongs to. */
  prototypesOf?(world: World, definition: Declaration): readonly Declaration[];
  /** The definition behind a declaration. */
  link?(world: World, declaration: Declaration, file: Outline): Linked;
}
