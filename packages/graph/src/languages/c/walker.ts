import type { Declaration } from "../../facts/model";
import type { SyntaxNode } from "../../facts/syntax";
import { builtin } from "../../facts/terms";
import { Walker } from "../../facts/walker";

export class CWalker extends Walker {
  /** The flags of every declaration being read: private in an unnamed namespace, optional under some `#if`s. */
  ambientFlags = 0;
  /** The parameters of the `template` lines before the declaration being read. */
  templateParameters: SyntaxNode[] = [];

  get isCpp(): boolean {
    return this.parsed.language === "cpp";
  }

  /** The class, or the qualifier of the definition, around the code being read. */
  get enclosingType(): Declaration | undefined {
    return this.facts.enclosing(({ kind }) => kind === "class" || kind === "extension");
  }

  /** Gives the owner the parameters of its `template` lines. */
  adoptTemplateParameters(): void {
    for (const parameter of this.templateParameters.splice(0)) {
      const name = parameter.child("name") ?? parameter.child("declarator") ?? parameter.namedChildren.at(-1);
      if (parameter.type.includes("type_parameter")) this.facts.typeParameter(name, parameter);
      else {
        this.facts.typeParameter(undefined, parameter);
        if (name) this.facts.locals.variable(name.text, builtin("int"));
      }
    }
  }
}
