/**
 * The scopes and special names that Ruby's extractor and its lookup share.
 *
 * A class can be reopened in any file, so its members live in a scope that is named after its full path. Those of the
 * class object itself live in a second one:
 *
 *     module Shop
 *       class Cart < Base        ruby:Shop::Cart    "@superclass" stands for Base
 *         include Priced         ruby:Shop::Cart    "@include" stands for Priced
 *         extend Finders         ruby:Shop::Cart.   "@include" stands for Finders
 *         def total; end         ruby:Shop::Cart    "total"
 *         def self.open; end     ruby:Shop::Cart.   "open"
 */
import { type Declaration, Flag, has } from "../../facts/model";

const prefix = "ruby:";

/** Top-level constants and methods. */
export const topScope = prefix;
export const scopeOfPath = (path: string): string => prefix + path;
export const pathOfScope = (scope: string): string => scope.slice(prefix.length);
export const pathIn = (scope: string, name: string): string =>
  scope === topScope ? name : `${pathOfScope(scope)}::${name}`;
export const lastName = (path: string): string => path.split(":").at(-1) ?? path;

export const singletonOf = (scope: string): string => `${scope}.`;
export const isSingleton = (scope: string): boolean => scope.endsWith(".");
export const withoutSingleton = (scope: string): string => scope.replace(/\.+$/, "");

/** How a class names an ancestor. `@classMethods` is the module that a concern extends its includers with. */
export type Relation = "@superclass" | "@include" | "@prepend" | "@classMethods";

/** Under this name a scope lists each `class` or `module` statement that opens it. */
export const partsName = "@parts";
/** Lists every relation under the last name of the ancestor, which is how the heirs of a class are found. */
export const heirsScope = "ruby@heirs";
/** Lists every method by its name, which spares asking each of very many heirs for it. */
export const definitionsScope = "ruby@definitions";
/** Lists the paths that are only implied, as `Admin` is by `class Admin::Panel`. An autoloader makes such modules. */
export const impliedScope = "ruby@implied";
/** Lists files by the name with which `require` loads them. */
export const featuresScope = "ruby@features";

/** Lists the gems that a Gemfile takes from outside the repository, each under its `gemKey`. */
export const gemsScope = "ruby@gems";
/** The same for a gem and for its top-level module: `rack_test` for `RackTest`. */
export const gemKey = (name: string): string => name.replaceAll("_", "").toLowerCase();

/** The member that `super` means inside a method. A space keeps it apart from every real name. */
export const superName = (scope: string, method: string): string => `super ${method} ${scope}`;
/** The methods that a computed name may mean, given the fixed text at its two ends. */
export const patternName = (start: string, end: string): string => `like ${start} ${end}`;
/** The `initialize` of a class that has none of its own. */
export const inheritedInitializer = "inherited initialize";

export const isNamespace = (declaration: Declaration): boolean =>
  (declaration.kind === "class" || declaration.kind === "module") && !has(declaration, Flag.hidden);

/** The scopes of the classes and modules that are written around a declaration, innermost first. */
export function nestingOf(context: Declaration | undefined): string[] {
  const scopes: string[] = [];
  for (let owner = context; owner; owner = owner.parent) if (isNamespace(owner)) scopes.push(`${owner.inner}`);
  return scopes;
}
