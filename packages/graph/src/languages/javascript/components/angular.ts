/**
 * Reads Angular's decorators, which give a class its selector, its pipe's name and its template. A template is a
 * function named `(template)`, which its component calls.
 */
import type { Declaration, Term } from "../../../facts/model";
import { fieldsOf, firstPart, hasChild, partsOf, type SyntaxNode, unquoted } from "../../../facts/syntax";
import { call, declared, member, moduleNamed, self } from "../../../facts/terms";
import { folderOf, joinPath } from "../../../resolve/paths";
import { propertyOf } from "../patterns";
import { readAngularTemplate } from "./angular-template";
import { register, registered } from "./registry";
import type { ComponentWalker } from "./walker";

export const templateName = "(template)";

/** The keys of a selector: `app-door`, `[appFocus]` or `button[appBusy]`. Of several attributes, the last counts. */
function keysOfSelector(selector: string): string[] {
  return selector.split(",").map((one) => {
    const plain = one.replace(/:not\([^)]*\)/g, "").trim();
    const attribute = /\[([\w-]+)[^[]*$/.exec(plain)?.[1];
    return `${/^[\w-]*/.exec(plain)?.[0]}${attribute ? `[${attribute}]` : ""}`;
  });
}

/** An option's string, unless it is computed. */
function literalOf(options: SyntaxNode, name: string): SyntaxNode | undefined {
  const value = propertyOf(options, name);
  return value?.type.endsWith("string") && !hasChild(value, "template_substitution") ? value : undefined;
}

/** A tag leads to the constructor of its class, if there is one, so that is where the way to the template starts. */
function callTemplate({ facts }: ComponentWalker, type: Declaration, { startLine }: SyntaxNode, template: Term): void {
  const start = facts.membersOf(type).find(({ kind }) => kind === "constructor") ?? type;
  facts.inBody(start, () => facts.site("calls", { text: templateName, startLine }, call(template), "implicit"));
  const site = facts.body.sites.at(-1);
  if (site) site.via = "Angular template";
}

function readOptions(walker: ComponentWalker, type: Declaration, decorator: string, options: SyntaxNode): void {
  const { facts } = walker;
  const [selector, name, url, inline] = ["selector", "name", "templateUrl", "template"].map((key) =>
    literalOf(options, key),
  );
  for (const key of selector ? keysOfSelector(unquoted(selector)) : []) register(facts, type, "selector", key);
  if (name && decorator === "Pipe") register(facts, type, "pipe", unquoted(name));
  if (url) {
    register(facts, type, "owner", joinPath(folderOf(facts.path), unquoted(url)));
    callTemplate(walker, type, url, member(moduleNamed(`./${unquoted(url)}`, facts.file), "default"));
  } else if (inline) {
    const template = facts.declare("function", templateName, inline, { parent: type, signature: "" });
    callTemplate(walker, type, inline, declared(template));
    readAngularTemplate(walker, template, self(type), inline);
  }
}

export function readAngularClass(walker: ComponentWalker, node: SyntaxNode, type: Declaration): void {
  const exported = node.parent?.type === "export_statement" ? node.parent : undefined;
  for (const decorator of [...fieldsOf(exported, "decorator"), ...fieldsOf(node, "decorator")]) {
    const name = firstPart(decorator)?.child("function")?.text ?? "";
    const [options] = partsOf(firstPart(decorator)?.child("arguments"));
    const isAngular = /^(Component|Directive|Pipe)$/.test(name) && walker.imported.get(name) === "@angular/core";
    if (isAngular && options?.type === "object") readOptions(walker, type, name, options);
  }
}

/** Reads a file that is a template. Whichever class names it in `templateUrl` is its component. */
export function readTemplateFile(walker: ComponentWalker, template: Declaration): void {
  readAngularTemplate(walker, template, registered(walker.facts, "owner", walker.facts.path));
}

/** Reads `value | name^argument`, as `angular-template.ts` writes a pipe. Undefined for any other expression. */
export function readPipe(walker: ComponentWalker, node: SyntaxNode): Term | undefined {
  if (!walker.pipe || node.child("operator")?.text !== "|") return undefined;
  const value = walker.read(node.child("left"));
  let name = node.child("right");
  for (; name?.type === "binary_expression"; name = name.child("left")) walker.read(name.child("right"));
  return name?.type === "identifier" ? walker.pipe(name, value) : walker.read(name);
}
