import { type Declaration, type DeclarationKind, newDeclaration, type Outline, type Term } from "../facts/model";
import { builtin, declared, instance, self, signature, tuple, unknown } from "../facts/terms";

/**
 * Describes just enough of a standard library to follow types through its containers and wrappers:
 *
 *     List Deque<T>: Iterable<T>          types, their parameters and their supertypes
 *       get pop(): T                      methods that share a signature
 *       map((T) => U): List<U>            a single capital letter is a type parameter
 *       first: T                          a field
 *     reversed(Iterable<T>): List<T>      a function
 *
 * `[A, B]` is a tuple, `Self` the receiver's type, `?` an unknown type, and `_` some type from outside the repository.
 * Every type has the members of `@Any`. A member that is not listed is still known to be outside the repository.
 */
export class Library {
  readonly #outline: Outline;
  readonly #entries = new Map<string, string[]>();
  readonly #parsed = new Map<string, Declaration>();
  readonly #members = new Map<Declaration, Map<string, Declaration[]>>();

  constructor(description: string, { language, family }: Pick<Outline, "language" | "family">) {
    this.#outline = { path: "", language, family, declarations: [], terms: [], settings: undefined };
    for (const entry of description.trim().split(/\n(?! )/)) {
      const lines = entry.split("\n");
      for (const name of namesIn(entry)) this.#entries.set(name, lines);
    }
  }

  find(name: string): Declaration | undefined {
    const lines = this.#entries.get(name);
    return lines && (this.#parsed.get(name) ?? this.#parse(name, lines));
  }

  membersOf(type: Declaration, name: string): readonly Declaration[] | undefined {
    return this.#members.get(type)?.get(name);
  }

  #parse(name: string, [head = "", ...lines]: string[]): Declaration {
    const declaration = newDeclaration(this.#outline, "class", name, 0);
    this.#parsed.set(name, declaration);
    const parser = new LineParser(head, declaration, new Map());
    if (parser.peek() === "(") return parser.readMember(declaration, "function");
    if (parser.accept("<")) declaration.typeParameters = parser.readList(">").map((type) => type.operands[0] ?? type);
    if (parser.accept(":")) declaration.bases = parser.readList("");
    const members = new Map<string, Declaration[]>();
    for (const line of lines) {
      const member = newDeclaration(this.#outline, "method", "", 0);
      member.parent = declaration;
      new LineParser(line, declaration, new Map(parser.typeParameters)).readMember(member, "method");
      for (const memberName of namesIn(line)) members.set(memberName, [...(members.get(memberName) ?? []), member]);
    }
    this.#members.set(declaration, members);
    return declaration;
  }
}

const leadingNames = /^[^<(:\n]*/;
const operatorNames: Record<string, string> = { "@arrow": "operator->", "@star": "operator*", "@at": "operator[]" };

const namesIn = (line: string) =>
  (leadingNames.exec(line)?.[0] ?? "")
    .trim()
    .split(" ")
    .map((name) => operatorNames[name] ?? name);

class LineParser {
  readonly #tokens: string[];

  constructor(
    line: string,
    private readonly owner: Declaration,
    readonly typeParameters: Map<string, Declaration>,
  ) {
    this.#tokens = line.replace(leadingNames, "").match(/=>|[\w@]+|\S/g) ?? [];
  }

  peek(): string | undefined {
    return this.#tokens[0];
  }

  accept(token: string): boolean {
    return this.peek() === token && this.#tokens.shift() !== undefined;
  }

  readMember(member: Declaration, kind: DeclarationKind): Declaration {
    const inherited = this.typeParameters.size;
    member.kind = this.accept("(") ? kind : "field";
    if (member.kind === kind) member.parameters = this.readList(")");
    member.required = member.parameters.length;
    member.type = this.accept(":") ? this.#readType() : builtin("");
    member.typeParameters = [...this.typeParameters.values()].slice(inherited).map(declared);
    return member;
  }

  readList(closer: string): Term[] {
    const types: Term[] = [];
    while (this.peek() !== undefined && !this.accept(closer)) {
      types.push(this.#readType());
      this.accept(",");
    }
    return types;
  }

  #readType(): Term {
    const token = this.#tokens.shift() ?? "?";
    if (token === "?") return unknown;
    if (token === "_") return builtin("");
    if (token === "Self") return self(this.owner);
    if (token === "[") return tuple(this.readList("]"));
    if (token === "(") {
      const parameters = this.readList(")");
      return signature(this.accept("=>") ? this.#readType() : unknown, parameters);
    }
    if (!/^[A-Z]$/.test(token)) return builtin(token, ...(this.accept("<") ? this.readList(">") : []));
    const parameter = this.typeParameters.get(token) ?? newDeclaration(this.owner.file, "typeParameter", token, 0);
    this.typeParameters.set(token, parameter);
    return instance(declared(parameter));
  }
}
