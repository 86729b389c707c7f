import type { Token } from "../../facts/builder";
import type { Declaration, Term } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { either, local, union, unknown } from "../../facts/terms";
import { Walker } from "../../facts/walker";

interface Variable {
  declaration: Declaration;
  values: Term[];
  isAnnotated: boolean;
}

const maxInferredValues = 4;

export class PythonWalker extends Walker {
  /** The class whose method is being read, and that method's name for its receiver. */
  method: { owner: Declaration; receiver: string | undefined } | undefined;
  /** In the function being read: the types that locals are annotated with, and the names declared `global`. */
  frame = { annotations: new Map<string, Term>(), globals: new Set<string>() };
  readonly #variables = new Map<string, Variable | undefined>();

  /** Notes that a module or class has a function, class or import of this name, which an assignment does not replace. */
  reserve(owner: Declaration, name: string): void {
    if (!this.hasMember(owner, name)) this.#variables.set(`${owner.id} ${name}`, undefined);
  }

  hasMember(owner: Declaration, name: string): boolean {
    return this.#variables.has(`${owner.id} ${name}`);
  }

  /** The variable of a module or class, which its first assignment declares. */
  variable(owner: Declaration, name: Token, node: SyntaxNode): Variable | undefined {
    const key = `${owner.id} ${name.text}`;
    if (!this.#variables.has(key)) {
      const declaration = this.facts.declare(owner.kind === "class" ? "field" : "variable", name, node, {
        parent: owner,
      });
      this.#variables.set(key, { declaration, values: [], isAnnotated: false });
    }
    return this.#variables.get(key);
  }

  /** An annotation settles a variable's type. Without one, it may hold any value that is assigned to it. */
  store(variable: Variable | undefined, value: Term, annotation?: Term): void {
    if (!variable || variable.isAnnotated) return;
    variable.isAnnotated = annotation !== undefined;
    variable.values.push(value);
    const values = variable.values.filter(({ op }) => op !== "none");
    variable.declaration.type = annotation ?? (values.length > maxInferredValues ? unknown : union(values));
  }

  assignName(name: SyntaxNode, node: SyntaxNode, value: Term, annotation?: Term): void {
    const { facts, frame } = this;
    if (frame.globals.has(name.text)) this.store(this.variable(facts.file, name, node), value, annotation);
    else if (!facts.isLocal) this.store(this.variable(facts.owner, name, node), value, annotation);
    else {
      if (annotation) frame.annotations.set(name.text, annotation);
      const declared = frame.annotations.get(name.text);
      facts.locals.bind(name.text, local(annotation ? either(annotation, value) : either(value, declared ?? unknown)));
    }
  }
}
