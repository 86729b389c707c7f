/**
 * What a language must give the graph. A language is one folder under `languages/`, with three parts:
 *
 * 1. `profile.ts`, a `LanguageProfile`: its names, its family and its comment syntax.
 * 2. An extractor, which turns one file into facts. Read `facts/model.ts`, `facts/terms.ts` and `facts/extractor.ts`.
 * 3. The switches and hooks below, which tell the resolver how names are found. Only `library` and `findModule` are
 *    required. `languages/java/` is the smallest whole example.
 *
 * The folder's `index.ts` joins the three. List it in `languages/index.ts`, list the profile in `languages/profiles.ts`,
 * and raise `factsVersion`. Entry points are apart from the graph: they go in a `project.ts`, listed in
 * `languages/projects.ts`. Take the language out of `profile/other-comments.ts` if it is there.
 *
 * Languages that call each other name the same `family`, and declare their symbols in the same scopes. Each keeps its
 * own extractor, library and rules. Rules about how a name is looked up come from the language of the file in which the
 * name is written, and rules about a type's supertypes come from the language that declares the type. A value keeps the
 * library of the file that typed it: the `List` that a Java method returns has the members of Java's description.
 *
 * A hook that takes a `World` must read other files only through `world.catalogue`, and remember results only through
 * `world.cached`. That is how an update knows which files to resolve again.
 */
import type { Extractor } from "../facts/extractor";
import type { Declaration, Outline, Space, Term } from "../facts/model";
import type { Arguments } from "./overloads";
import type { ModuleValue, Value } from "./values";
import type { World } from "./world";

/** The declaration that a call is attributed to, and the others that a different build might pick. */
export interface Linked {
  target: Declaration;
  alternatives?: readonly Declaration[];
}

/** How a language's types and scopes behave. Each switch is off unless it is set. */
interface TypeRules {
  /**
   * A compiler has checked every `Type.name`, and nothing can add a member while the program runs. One that we cannot
   * find is then `pending`, because generated code must declare it. Without this it is matched by name, as `ambiguous`.
   */
  staticallyTyped?: boolean;
  /** A static and an instance member can share a name, and the receiver decides which is meant, as in JavaScript. */
  separateStaticMembers?: boolean;
  /** A nested module does not see the names of the one around it, as in Rust. */
  closedModules?: boolean;
  /** Members can be declared apart from their type with `facts.extension`, as Go's methods and Rust's `impl`s are. */
  extensions?: boolean;
  /** A lambda can stand for an interface with one abstract method. Publish that method under `methodSetName`. */
  functionalInterfaces?: boolean;
  /**
   * An outside function is taken not to return a plain value of ours that it was given, though it may open a container.
   * Set this where generic functions are rare: calls on such a result are then `external` rather than `ambiguous`.
   */
  opaqueResults?: boolean;
  /**
   * Outside code may hand back anything of ours without having been given it, as an ORM or a service container does. A
   * call on its result, or on a property of an outside object, is then `ambiguous` rather than `external`.
   */
  openResults?: boolean;
  /** Some interfaces are implemented by any class with their methods. Publish those methods in `shapesScope`. */
  shapes?: boolean;
  /** A method overrides that of a class only with `Flag.overrides`, and otherwise hides it. Interfaces need no mark. */
  markedOverrides?: boolean;
  /** Any name but a callee may be a namespace inside an enclosing one, which then comes before what is imported there. */
  namespacesAreNames?: boolean;
  /** Type arguments tell overloads apart: their number must match, and a `List<A>` is no `List<B>`. */
  exactTypeArguments?: boolean;
  /** Methods and properties are capitalised as types are, so the name of an outside member says nothing of its type. */
  capitalisedMembers?: boolean;
  /**
   * Whether overload `a` wins over `b` when `count` arguments fit both equally well. Without `isSure`, the type of some
   * argument is not known, so the two may only seem to be equal.
   */
  winsTie?(a: Declaration, b: Declaration, count: number, isSure: boolean): boolean;
  /** A variable can hold a class and be used as a type, as in Python. */
  typesAreValues?: boolean;
  /** Among supertypes, the least deeply nested member wins rather than the leftmost, as with Go's embedded fields. */
  shallowestMember?: boolean;
  /** A constructor with one parameter converts an argument without being named, as in C++. */
  implicitConstructors?: boolean;
  /**
   * Helps to choose an overload: how well an argument fits a parameter of another type, as a `Fit`, or undefined if that
   * is not known. Outside types go by their names, and the rest are `@ours`, `@function` and `@none`.
   */
  conversion?(from: string, to: string): number | undefined;
  /**
   * The standard type or interface through which code outside the repository calls a method, where no supertype shows
   * it: `Object` for Java's `toString`, or `fmt.Stringer` for Go's `String`.
   */
  standardContract?(method: Declaration): string | undefined;
  /** Whether a standard type is known not to have a member. In `string | Door`, only the `Door` can then be opened. */
  lacksMember?(typeName: string, member: string): boolean;
  /**
   * Its presence says that a type implements every interface whose methods it has, as in Go. Given the file of an
   * interface, it makes the test of whether a type's file can be part of the same program.
   */
  structuralPeers?(world: World, contract: Outline): (type: Outline) => boolean;
}

/** How names are found in other files. A hook that returns undefined leaves the decision to the resolver. */
interface LookupHooks {
  /**
   * What the term `moduleNamed(specifier, context)` stands for; the extractor may put any text in the specifier. Return
   * `moduleOf(file)` for a module of ours, `external()` for a dependency, and `missing` for one that should be in the
   * repository and is not.
   */
  findModule(world: World, specifier: string, context: Declaration): Value;
  /**
   * `owner.name`, for a language whose order of lookup is not that of a type and then its supertypes, as where a class
   * is an object with ancestors of its own. It is asked before the resolver's own search.
   */
  findMember?(world: World, owner: Value, name: string, space: Space, file: Outline): Value | undefined;
  /** The methods that a method overrides. A language that has `findMember` needs this too. */
  findOverridden?(world: World, method: Declaration): readonly Declaration[];
  /** A member that the module does not declare, such as a module inside a package. */
  findSubmodule?(world: World, module: ModuleValue, name: string, file: Outline): Value | undefined;
  /**
   * A name that nothing in scope provides. By default it is from outside the repository. `isExplained` says that an
   * import which could not be followed may provide it.
   */
  findGlobal?(world: World, name: string, file: Outline, space: Space, isExplained: boolean): Value | undefined;
  /**
   * Takes over the lookup of each `name` or `member` term that has two or more operands. It is for a language in which
   * the meaning of a name depends on values in scope, such as the receiver of a lambda, which its extractor writes down
   * as those operands. `args` is given when the term is called.
   */
  lookUp?(world: World, term: Term, file: Outline, args?: Arguments): Value;
  /** A function that is not in scope, but is found through the types of its arguments, as in C++. */
  findByArguments?(world: World, name: string, args: Arguments, file: Outline): Value | undefined;
  /**
   * A namespace inside a scope that files share, asked for in `Space.qualifier`. Namespaces are kept apart from other
   * names because thousands of files can declare the same one.
   */
  findNamespace?(world: World, scope: string, name: string): Value | undefined;
  /**
   * Of the declarations of one name in a scope that files share, those that `file` can mean. This is where two projects
   * of one repository that use the same package name are told apart. The declarations are in order of path, and
   * `namesakes.ts` can search a long list of them.
   */
  visible?(world: World, declarations: readonly Declaration[], file: Outline): readonly Declaration[];
  /**
   * The extension functions of a name that `file` can call, in groups from the nearest scope outwards. Each has its
   * receiver as its first parameter. See `extension-functions.ts`.
   */
  extensionFunctions?(world: World, name: string, file: Outline): readonly (readonly Declaration[])[];
  /**
   * All the declarations of a type that is written in parts, itself included. It is asked only of a type whose `inner` is
   * a string. The parts share their members, supertypes and type arguments.
   */
  typeParts?(world: World, type: Declaration): readonly Declaration[];
  /** Like `Flag.optional`, where it takes a manifest to tell what the default build leaves out. */
  isLeftOut?(world: World, declaration: Declaration): boolean;
  /** The definition behind a declaration that has no body, such as a C prototype, as a call in `file` reaches it. */
  link?(world: World, declaration: Declaration, file: Outline): Linked;
  /** The reverse of `link`. The definition gets an `implements` edge to each of these declarations. */
  prototypesOf?(world: World, definition: Declaration): readonly Declaration[];
}

export interface Language extends Extractor, TypeRules, LookupHooks {
  /**
   * The types of the standard library that carry other types, such as lists and promises, so that `doors.first().open()`
   * can be followed. The notation is in `resolve/library.ts`. An empty text is a valid start.
   */
  library: string;
}
