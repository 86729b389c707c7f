/**
 * What a term evaluates to. Three values mean that there is no declaration to point at, and they must be kept apart:
 * `unknown` may be anything of ours, so a call on it is `ambiguous`; `external` is proved to be outside the repository;
 * and `missing` should be in the repository but is not indexed, so a call on it is `pending`.
 */
import { type Declaration, nothing, type Scope } from "../facts/model";

/** What the type parameters of a generic declaration stand for. */
export type Bindings = ReadonlyMap<Declaration, Value>;

/** Outside the repository: a module, function or type there, or with `isInstance` a value of such a type. */
export interface ExternalValue {
  is: "external";
  /** The last part of its name, where that is known. */
  name: string;
  args: readonly Value[];
  isInstance: boolean;
}

export interface ModuleValue {
  is: "module";
  scope: Scope;
  /** The file or module that an import of it points at. */
  declaration: Declaration | undefined;
  /** The language's own name for it. */
  path: string;
}

export interface InstanceValue {
  is: "instance";
  declaration: Declaration;
  args: readonly Value[];
  /** Stands for whichever subtype the receiver has. */
  isSelf: boolean;
}

/** Functions or variables that were found under one name. */
export interface DeclaredValue {
  is: "declared";
  declarations: readonly Declaration[];
  receiver: Value | undefined;
  bindings: Bindings | undefined;
  /** The name matches, but nothing proves that these are meant. */
  isGuess?: boolean;
  /** Reached through the type rather than through a value of it. */
  isStatic?: boolean;
  /** The receiver of an extension function, which is passed before the arguments that are written. */
  leading?: Value;
}

export interface SignatureValue {
  is: "signature";
  result: Value;
  parameters: readonly Value[];
}

/** What resolution knows of an expression. */
export type Value =
  | { is: "unknown" }
  | { is: "none" }
  /** It should be in the repository, and is not. */
  | { is: "missing" }
  | { is: "type"; declaration: Declaration; args: readonly Value[] }
  | { is: "tuple" | "union" | "all"; items: readonly Value[] }
  | ExternalValue
  | ModuleValue
  | InstanceValue
  | DeclaredValue
  | SignatureValue;

export const unknownValue: Value = { is: "unknown" };
export const noValue: Value = { is: "none" };
export const missing: Value = { is: "missing" };

export const external = (name = ""): ExternalValue => ({ is: "external", name, args: nothing, isInstance: false });

export const externalInstance = (name: string, args: readonly Value[] = nothing): ExternalValue => ({
  is: "external",
  name,
  args,
  isInstance: true,
});

/** A value from outside the repository whose type is not known. */
export const opaque: Value = /* @__PURE__ */ externalInstance("");

export const instanceOf = (declaration: Declaration, args: readonly Value[] = nothing): InstanceValue => ({
  is: "instance",
  declaration,
  args,
  isSelf: false,
});

export const moduleOf = (declaration: Declaration, scope = declaration.inner): ModuleValue => ({
  is: "module",
  scope,
  declaration,
  path: declaration.file.path,
});

export const isKnown = ({ is }: Value): boolean => is !== "unknown" && is !== "missing";

/** Library descriptions are outlines with no path. */
export const isLibrary = (declaration: Declaration): boolean => declaration.file.path === "";

export const isTypeParameter = (value: Value): value is InstanceValue & { declaration: { kind: "typeParameter" } } =>
  value.is === "instance" && value.declaration.kind === "typeParameter";

/** Whether outside code that is handed this value could hand back something of the repository's. */
export function mayHoldOurs(value: Value, depth = 0): boolean {
  const inside = (values: readonly Value[]) => depth < 4 && values.some((item) => mayHoldOurs(item, depth + 1));
  switch (value.is) {
    case "instance":
    case "type":
      return !isLibrary(value.declaration) || inside(value.args);
    case "external":
      return inside(value.args);
    case "tuple":
    case "union":
    case "all":
      return inside(value.items);
    case "signature":
      return inside([value.result]);
    default:
      return false;
  }
}

const sameItems = <Item>(a: readonly Item[], b: readonly Item[], same: (a: Item, b: Item) => boolean) =>
  a.length === b.length && a.every((item, at) => same(item, b[at] as Item));

/** Compares by content. Comparing by identity would make results depend on what happened to be cached. */
function isSame(a: Value, b: Value, depth = 0): boolean {
  const inside = (x: readonly Value[], y: readonly Value[]) =>
    depth > 3 || sameItems(x, y, (p, q) => isSame(p, q, depth + 1));
  if (a.is !== b.is) return false;
  if ("items" in a && "items" in b) return inside(a.items, b.items);
  if (a.is === "external" && b.is === "external") return a.name === b.name && inside(a.args, b.args);
  if (a.is === "module" && b.is === "module") return a.scope === b.scope;
  if (a.is === "declared" && b.is === "declared") return sameItems(a.declarations, b.declarations, Object.is);
  if (a.is === "signature" && b.is === "signature") return inside([a.result], [b.result]);
  if ("args" in a && "declaration" in a && "args" in b && "declaration" in b) {
    return a.declaration === b.declaration && inside(a.args, b.args);
  }
  return true;
}

const maxUnionSize = 12;

/** A flat union with no duplicates and no `none`. One that is too wide to be of use is unknown. */
export function unionOf(options: readonly Value[]): Value {
  const items: Value[] = [];
  for (const option of options) {
    for (const item of option.is === "union" ? option.items : [option]) {
      if (item.is !== "none" && !items.some((known) => isSame(known, item))) items.push(item);
    }
    if (items.length > maxUnionSize) return unknownValue;
  }
  return items.length > 1 ? { is: "union", items } : (items[0] ?? noValue);
}
