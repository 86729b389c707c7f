import { type Declaration, Flag, Space, type Term } from "../../facts/model";
import { partsOf, type SyntaxNode } from "../../facts/syntax";
import { builtin, member, moduleNamed, none, union, unknown } from "../../facts/terms";
import { Walker } from "../../facts/walker";
import { isNamespace, topScope } from "./scopes";

/** What `self` and `def` mean at a point of the code. */
export interface Context {
  self: Term;
  /** The class or module that is open. */
  holder?: Declaration;
  /** Where a `def` puts its method. */
  scope: string;
  /** Where the instance variables of `self` are. */
  fieldScope?: string;
  /** The method being read, as `super` needs it. */
  method?: { name: string; scope: string };
  /** Set after a bare `module_function`. */
  makesModuleFunctions?: boolean;
}

/** Which rules find the first name of a constant's path. See `constants.ts`. */
export type ConstantLookup = "@lexical" | "@mixin" | "@superclass" | "@top";

type Variables = Map<string, Term>;

const joined = (values: readonly (Term | undefined)[]) => union([...new Set(values.map((value) => value ?? none))]);

/**
 * Keeps its own table of local variables. In Ruby a bare name is a call unless it has been assigned, which must be known
 * while the code is read, and a block assigns to the variables around it.
 */
export class RubyWalker extends Walker {
  context: Context = { self: builtin("@Main"), scope: topScope };
  variables: Variables = new Map();
  /** The class that the group of tests being read is about. */
  describedClass: Term | undefined;
  /** The scopes of the groups of tests in this file. */
  readonly testGroups = new Set<string>();
  readonly #fields = new Map<string, Declaration>();
  #anonymousCount = 0;

  /** Reads a class or a method, which sees none of the variables around it, or with `isClosure` a block that does. */
  inContext<Result>(context: Context, read: () => Result, isClosure = false): Result {
    const outer = { context: this.context, variables: this.variables };
    this.context = context;
    if (!isClosure) this.variables = new Map();
    const result = read();
    this.context = outer.context;
    if (!isClosure) this.variables = outer.variables;
    return result;
  }

  assign(name: string, value: Term): void {
    this.facts.locals.boundNames.add(name);
    this.variables.set(name, value);
  }

  /** Reads paths of which exactly one runs. Afterwards each variable has the value that any of them left. */
  alternatives(paths: readonly (() => Term)[]): Term {
    const before = this.variables;
    const outcomes = paths.map((read) => {
      this.variables = new Map(before);
      return { value: read(), variables: this.variables };
    });
    this.variables = before;
    for (const name of new Set(outcomes.flatMap(({ variables }) => [...variables.keys()]))) {
      before.set(name, joined(outcomes.map(({ variables }) => variables.get(name))));
    }
    return joined(outcomes.map(({ value }) => value));
  }

  /** Reads code that may not run. */
  optionally(read: () => Term): Term {
    return this.alternatives([read, () => none]);
  }

  /** Reads a block's parameters and body. Its own variables end with it, and those around it may have been assigned. */
  readBlock(block: SyntaxNode, firstParameter: Term = unknown): Term {
    const outer = this.variables;
    this.variables = new Map(outer);
    const own = this.readParameters(block.child("parameters"));
    if (own.length === 0) for (const name of ["it", "_1"]) if (!outer.has(name)) this.assign(name, firstParameter);
    if (own.length === 1 && own[0]) this.assign(own[0], firstParameter);
    const body = block.child("body");
    const value = block.type === "lambda" ? this.read(body?.child("body")) : this.read(body);
    for (const [name, before] of outer) {
      if (!own.includes(name)) outer.set(name, joined([before, this.variables.get(name)]));
    }
    this.variables = outer;
    return value;
  }

  /** Binds parameters, and gives their names. A default says little of what callers pass, so it gives no type. */
  readParameters(list: SyntaxNode | undefined): string[] {
    return partsOf(list).flatMap((parameter) => {
      if (parameter.type === "destructured_parameter") return this.readParameters(parameter);
      const name = parameter.type === "identifier" ? parameter : parameter.child("name");
      this.read(parameter.child("value"));
      if (!name) return [];
      const isArray = parameter.type === "splat_parameter";
      this.assign(
        name.text,
        isArray ? builtin("Array") : parameter.type === "hash_splat_parameter" ? builtin("Hash") : unknown,
      );
      return name.text;
    });
  }

  /** Reads `A` or `A::B`, and records the mention of each name. */
  readConstant(node: SyntaxNode | undefined, lookup: ConstantLookup = "@lexical"): Term {
    const isPath = node?.type === "scope_resolution";
    if (!node || (!isPath && node.type !== "constant")) return this.read(node);
    const { facts } = this;
    const scope = isPath ? node.child("scope") : undefined;
    const owner = scope
      ? this.readConstant(scope, lookup)
      : moduleNamed(isPath ? "@top" : lookup, facts.enclosing(isNamespace) ?? facts.file);
    return facts.mentionMember(owner, isPath ? node.child("name") : node, Space.qualifier);
  }

  /** Records a value of an instance variable. The first assignment in a file declares it, and its type is all of them. */
  assignField(name: string, node: SyntaxNode, value: Term, scope = this.context.fieldScope, flags = 0): void {
    const { holder } = this.context;
    if (!scope || !holder) return;
    const known = this.#fields.get(`${scope} ${name}`);
    if (!known) {
      const field = this.facts.declare("field", name, node, { parent: holder, scope, type: value, flags });
      this.#fields.set(`${scope} ${name}`, field);
      return;
    }
    known.type = joined([...(known.type?.op === "union" ? known.type.operands : [known.type]), value]);
  }

  /** What an instance variable of `self` holds. */
  fieldValue(name: string, self = this.context.self): Term {
    return member(self, name, Space.data);
  }

  /** Declares a class that has no name, such as a group of tests or the result of `Class.new`. */
  anonymousClass(node: SyntaxNode): Declaration {
    const inner = `ruby:${this.facts.path}#${this.#anonymousCount++}`;
    return this.facts.declare("class", "", node, { flags: Flag.hidden, inner, scope: this.facts.file.id });
  }
}
