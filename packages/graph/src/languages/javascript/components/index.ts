/**
 * Components: Vue and Svelte files, and Angular's templates. The chunker parses a file's scripts in place, and they are
 * read as any script is. This folder adds three things.
 *
 * 1. A Vue or Svelte file is a class, named after the file, and that class is its default export.
 * 2. Its markup is cut into tokens (`markup.ts`), and each expression is read as code (`template.ts`, and one file for
 *    each flavour). A tag calls its component, and a handler is called.
 * 3. Some readers of scripts are wrapped, for Vue's options, Angular's decorators and injection (`results.ts`).
 *
 * So this `Till.vue` gives the class `Till`, which calls `Receipt` and `pay` on line 1:
 *
 *     <template><Receipt @close="pay" /></template>
 *     <script setup>import Receipt from "./Receipt.vue"; function pay() {}</script>
 */
import type { Declaration, Term } from "../../../facts/model";
import { firstPart, hasChild, partsOf, type SyntaxNode, unquoted } from "../../../facts/syntax";
import { builtin, declared, self, unknown } from "../../../facts/terms";
import { forTypes, type Readers } from "../../../facts/walker";
import { unwrapped } from "../functions";
import type { ScriptWalker } from "../script";
import { readAngularClass, readPipe, readTemplateFile, templateName } from "./angular";
import { componentNameOf } from "./names";
import { nuxtNameOf } from "./nuxt";
import { register } from "./registry";
import { frameworkResult, vueModule } from "./results";
import { readSvelteTemplate } from "./svelte";
import { componentIn, readRegistration, readVueTemplate } from "./vue";
import { basesOfMixin, commonBases, pluginsScope, readData, readOptions, readProps } from "./vue-options";
import type { ComponentWalker } from "./walker";

const argumentsOf = (call: SyntaxNode) => partsOf(call.child("arguments"));
const calleeOf = (call: SyntaxNode) => call.child("function") ?? call.child("constructor");
const definesComponent = /^(define(Nuxt)?Component|Vue|Vue\.extend|mixins\(.*\)\.extend)$/s;

/** Reads `{ … }` or `defineComponent({ … })` into the members of `owner`. */
function readDefinition(walker: ComponentWalker, owner: Declaration, node: SyntaxNode, options: SyntaxNode): Term {
  const callee = node === options ? undefined : calleeOf(node);
  const extended = callee?.child("object");
  const mixins = extended?.type === "call_expression" ? argumentsOf(extended) : extended ? [extended] : [];
  walker.read(callee);
  walker.readAll([...partsOf(node.child("type_arguments")), ...argumentsOf(node).slice(1)]);
  const inherited = mixins.flatMap((one) => (one.text === "Vue" ? [] : basesOfMixin(componentIn(walker, one))));
  owner.bases = [...readOptions(walker, owner, options), ...inherited, ...owner.bases];
  return declared(owner);
}

function readCall(walker: ComponentWalker, node: SyntaxNode, readPlainly: () => Term): Term {
  const { facts, component } = walker;
  const callee = calleeOf(node);
  // The text of a long chain of calls is not worth a look.
  const name = callee && callee.endOffset - callee.startOffset < 200 ? callee.text : "";
  const first = firstPart(node.child("arguments"));
  if (first?.type === "object" && definesComponent.test(name)) {
    const object = facts.declare("object", "", node);
    object.bases = commonBases(walker, node);
    return readDefinition(walker, object, node, first);
  }
  if (component && first && name === "defineProps") {
    walker.read(callee);
    readProps(walker, component, first);
    return self(component);
  }
  const result = frameworkResult(walker, node, readPlainly());
  if (component && name === "defineProps") component.bases = [result, ...component.bases];
  if (name === "Vue.component" || /app\.component$/i.test(name)) readRegistration(walker, argumentsOf(node));
  return name === "defineAsyncComponent" ? componentIn(walker, first) : result;
}

/** The default export of a Vue file describes the class that stands for the file. */
function readDefaultExport(walker: ComponentWalker, component: Declaration, value: SyntaxNode): void {
  const options = value.type === "call_expression" ? unwrapped(argumentsOf(value)[0]) : value;
  if (options?.type === "object") readDefinition(walker, component, value, options);
  else component.bases = [...basesOfMixin(walker.read(value)), ...component.bases];
  walker.hasOptions = true;
}

/** Publishes what `declare module "vue"` adds to every component. */
function readAugmentation(walker: ComponentWalker, node: SyntaxNode, readPlainly: () => Term): Term {
  const { declarations } = walker.facts.outline;
  const count = declarations.length;
  const result = readPlainly();
  const name = node.child("name");
  for (const one of name?.type === "string" && vueModule.test(unquoted(name)) ? declarations.slice(count) : []) {
    if (/^(Vue|ComponentCustomProperties)$/.test(one.parent?.name ?? ""))
      walker.facts.publish(one, [pluginsScope, one.name]);
  }
  return result;
}

/** In Svelte, `$: total = a + b` declares `total` if nothing else does. */
function declareReactive(walker: ComponentWalker, node: SyntaxNode): void {
  const name = firstPart(node.child("body"))?.child("left");
  const isNew = name?.type === "identifier" && !name.text.startsWith("$") && !walker.declares(name.text);
  if (isNew && node.child("label")?.text === "$") walker.facts.declare("variable", name, node);
}

/** Wraps the readers of scripts. */
export function withComponents(plain: Readers<ScriptWalker>): Readers<ComponentWalker> {
  const readPlainly = (walker: ComponentWalker, node: SyntaxNode, wanted?: Term) =>
    plain[node.type]?.(walker, node, wanted) ?? unknown;
  return {
    ...plain,
    ...forTypes<ComponentWalker>("call_expression new_expression", (walker, node) =>
      readCall(walker, node, () => readPlainly(walker, node)),
    ),
    ...forTypes<ComponentWalker>("class_declaration abstract_class_declaration", (walker, node) => {
      const type = readPlainly(walker, node);
      if (type.declaration) readAngularClass(walker, node, type.declaration);
      return type;
    }),
    binary_expression: (walker, node, wanted) => readPipe(walker, node) ?? readPlainly(walker, node, wanted),
    object(walker, node, wanted) {
      const owner = walker.dataObjects.get(node);
      return owner ? readData(walker, owner, node) : readPlainly(walker, node, wanted);
    },
    export_statement(walker, node) {
      const value = unwrapped(node.child("value"));
      if (walker.component && value) readDefaultExport(walker, walker.component, value);
      else readPlainly(walker, node);
    },
    module: (walker, node) => readAugmentation(walker, node, () => readPlainly(walker, node)),
    generic_type(walker, node) {
      const type = readPlainly(walker, node);
      const name = node.child("name")?.text ?? "";
      const [, held = unknown] = type.operands;
      if (!vueModule.test(walker.imported.get(name) ?? "")) return type;
      return name === "PropType"
        ? held
        : /^(Shallow|(Writable)?Computed)?Ref$/.test(name)
          ? builtin("@Ref", held)
          : type;
    },
    labeled_statement(walker, node) {
      if (walker.flavour === "svelte" && !walker.facts.isLocal) declareReactive(walker, node);
      walker.readChildren(node);
    },
  };
}

/** Declares a symbol that spans the file and is its default export. */
function declareWholeFile(walker: ComponentWalker, kind: "class" | "function", name: string, root: SyntaxNode) {
  const { facts } = walker;
  // It is in no scope of the file, where an import or a type may have the same name.
  const symbol = facts.declare(kind, name, root, { signature: "" });
  symbol.scope = undefined;
  facts.publish(symbol, [walker.exports, "default"]);
  Object.assign(facts.body.positions.at(-1) ?? {}, facts.body.positions[0]);
  return symbol;
}

/** The name of the class that a script exports by default, as a class component does. */
function exportedClassName(root: SyntaxNode): string | undefined {
  const statements = partsOf(root);
  const exported = statements.find((one) => one.type === "export_statement" && hasChild(one, "default"));
  const isNamed = (one: SyntaxNode) => one.child("name")?.text === exported?.child("value")?.text;
  const type =
    exported?.child("declaration") ?? statements.find((one) => one.type === "class_declaration" && isNamed(one));
  return type?.type === "class_declaration" ? type.child("name")?.text : undefined;
}

function readSingleFile(walker: ComponentWalker, root: SyntaxNode): void {
  const { facts } = walker;
  const name = componentNameOf(facts.path);
  const className = exportedClassName(root);
  const common = walker.flavour === "vue" ? commonBases(walker, root) : [];
  if (!className) walker.component = Object.assign(declareWholeFile(walker, "class", name, root), { bases: common });
  walker.readChildren(root);
  const written = facts.outline.declarations.find((one) => one.kind === "class" && one.name === className);
  if (written) written.bases = [...written.bases, ...common];
  const component = walker.component ?? written ?? facts.file;
  // The top level of a script runs when the component is made.
  for (const site of facts.body.sites) {
    if (site.source === facts.file && (site.kind === "calls" || site.kind === "references")) site.source = component;
  }
  if (walker.flavour === "svelte") readSvelteTemplate(walker, component);
  else {
    for (const key of new Set([name, nuxtNameOf(facts.path) ?? name])) register(facts, component, "file", key);
    readVueTemplate(walker, component, root);
  }
}

/** Reads a file that holds markup. */
export function readComponentFile(walker: ComponentWalker, root: SyntaxNode): void {
  walker.isModule = true;
  if (walker.flavour === "angular") readTemplateFile(walker, declareWholeFile(walker, "function", templateName, root));
  else readSingleFile(walker, root);
}
