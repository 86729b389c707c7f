import type { Token } from "../../facts/builder";
import { type Declaration, Space, type Term } from "../../facts/model";
import { classOf, declared, member, self, unknown } from "../../facts/terms";
import { Walker } from "../../facts/walker";
import { fullName, type NameKind } from "./namespaces";

/** The class, trait, interface or enum that is being read. */
export interface ClassContext {
  declaration: Declaration;
  /** A value of the class that it extends. */
  parent: Term;
  /** Its properties that have no written type, with the values that its code assigns to them. */
  untyped: Map<string, { declaration: Declaration; values: Term[] }>;
}

/** The last part of a qualified name, which is the name that an edge carries. */
export const lastSegment = ({ text, startLine }: Token): Token => ({
  text: text.slice(text.lastIndexOf("\\") + 1),
  startLine,
});

/** Methods ignore case, so each is published and looked up in lower case. */
export const methodOf = (owner: Term, name: string): Term => member(owner, name.toLowerCase(), Space.method);

/** A property is filed with its `$`, which keeps it apart from a method or a constant of the same name. */
export const propertyOf = (owner: Term, name: string): Term => member(owner, `$${name}`, Space.data);

export class PhpWalker extends Walker {
  namespace = "";
  /** The full name behind each imported one. The key is its kind and its name in lower case. */
  readonly imports = new Map<string, string>();
  /** The names that doc comments give to types, as with `@phpstan-type`. They are not followed. */
  readonly typeAliases = new Set<string>();
  /** The names that the file writes at the head of a qualified name, as `Models` is in `Models\Cart`. */
  readonly prefixes = new Set(this.parsed.text.match(/(?<![\w\\])\w+(?=\\\w)/g));
  class: ClassContext | undefined;
  /** What `instanceof` has shown of properties, by their text, such as `$this->door`. */
  testedProperties: ReadonlyMap<string, Term> = new Map();

  get thisValue(): Term {
    return this.class ? self(this.class.declaration) : unknown;
  }

  /** What a name means here, by the rules of namespaces and `use`. */
  named(kind: NameKind, written: string): Term {
    const { facts, namespace, imports } = this;
    if (written.startsWith("\\")) return fullName(facts, kind, written.slice(1));
    const [first = "", ...rest] = written.split("\\");
    const isQualified = rest.length > 0;
    const head = first.toLowerCase();
    const imported = head === "namespace" ? namespace : imports.get(`${isQualified ? "class" : kind} ${head}`);
    const path = (imported === undefined ? [namespace, written] : [imported, ...rest]).filter(Boolean).join("\\");
    return fullName(facts, kind, path, imported === undefined && !isQualified && kind !== "class" && namespace !== "");
  }

  /** The class that `self`, `static` or `parent` means. Undefined for any other name. */
  relativeClass(written: string): Term | undefined {
    const word = written.toLowerCase();
    if (word === "parent") return classOf(this.class?.parent ?? unknown);
    if (word !== "self" && word !== "static") return undefined;
    return this.class ? declared(this.class.declaration) : unknown;
  }

  /** The class that a name means, with an edge for the mention. */
  mentionClass(name: Token, role: "plain" | "implicit" = "plain"): Term {
    return (
      this.relativeClass(name.text) ??
      this.facts.site("references", lastSegment(name), this.named("class", name.text), role)
    );
  }

  /** Records a method that PHP calls by itself, such as `__toString`, and gives the term for its result. */
  magicCall({ startLine }: Pick<Token, "startLine">, receiver: Term, text: string): Term {
    return receiver === unknown ? unknown : this.facts.implicitCall({ text, startLine }, methodOf(receiver, text));
  }
}
