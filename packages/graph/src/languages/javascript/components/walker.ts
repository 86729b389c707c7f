import { type Declaration, Space, type Term } from "../../../facts/model";
import type { SyntaxNode } from "../../../facts/syntax";
import { unknown } from "../../../facts/terms";
import { ScriptWalker } from "../script";

const rune = /^\$(state|derived|effect|props|bindable|inspect|host)$/;

/** Reads a script that may be part of a component, and the expressions of its template. */
export class ComponentWalker extends ScriptWalker {
  /** The symbol that stands for a Vue or Svelte file, unless a class of its script does. */
  component: Declaration | undefined;
  /** Whether the file gives Vue an object of options, whose members the template sees. */
  hasOptions = false;
  /** The literals that `data()` returns, each with the component whose fields it lists. */
  readonly dataObjects = new Map<SyntaxNode, Declaration>();
  /** While a template is read: what a name means that the template does not bind itself. */
  freeName: ((text: string, space: Space) => Term) | undefined;
  /** While an Angular template is read: what `value | name` gives. */
  pipe: ((name: SyntaxNode, value: Term) => Term) | undefined;

  get flavour() {
    return this.parsed.markup?.flavour;
  }

  /** Whether the script declares or imports the name at its top level. */
  declares(name: string): boolean {
    const { outline, file } = this.facts;
    return outline.declarations.some((one) => one.name === name && one.scope === file.inner);
  }

  override nameOf(token: SyntaxNode, space: Space = Space.value): Term {
    const { text, startLine } = token;
    if (this.flavour === "svelte" && /^\$[^$]/.test(text) && !rune.test(text)) {
      // `$cart` reads the store `cart`.
      this.facts.mention({ text: text.slice(1), startLine });
      return unknown;
    }
    return this.freeName && !this.facts.locals.current(text) ? this.freeName(text, space) : super.nameOf(token, space);
  }
}
