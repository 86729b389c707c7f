/**
 * Reads the options of a Vue component as the members of a class, which is what `this` and the template see:
 *
 *     export default {                      class Till
 *       props: ["rate"],                      field rate
 *       data: () => ({ sum: 0 }),             field sum
 *       computed: { tax() {} },               getter tax
 *       methods: { pay() {} },                method pay
 *       mounted() {},                         method mounted, which Till calls
 *     }
 *
 * Mixins, and the object that `setup` returns, become its supertypes.
 */
import type { Token } from "../../../facts/builder";
import { type Declaration, Flag, type Term } from "../../../facts/model";
import { firstPart, partsOf, type SyntaxNode, unquoted } from "../../../facts/syntax";
import {
  builtin,
  call,
  declared,
  either,
  instance,
  member,
  resultOf,
  self,
  signature,
  unknown,
} from "../../../facts/terms";
import { declareProperty } from "../classes";
import { awaited } from "../expressions";
import { declareFunction, isFunctionNode, unwrapped } from "../functions";
import { keyOf, propertyOf } from "../patterns";
import type { ComponentWalker } from "./walker";

/** The members that plugins declare for every component, as in `declare module "vue" { interface Vue { $api: Api } }`. */
export const pluginsScope = "js@vue-plugins";

interface Entry {
  name: Token;
  node: SyntaxNode;
  /** The node itself, for a method or a shorthand. */
  value: SyntaxNode;
}

const isCallable = (node: SyntaxNode) => node.type === "method_definition" || isFunctionNode(node);

/** The named entries of an object. Anything else in it, and a node that is no object, is read as plain code. */
function entriesOf(walker: ComponentWalker, object: SyntaxNode): Entry[] {
  return (object.type === "object" ? partsOf(object) : [object]).flatMap((node) => {
    const key = node.type === "shorthand_property_identifier" ? node : (node.child("key") ?? node.child("name"));
    if (key?.type === "computed_property_name") walker.read(firstPart(key));
    if (key && object.type === "object")
      return {
        name: { text: keyOf(key) ?? key.text, startLine: key.startLine },
        node,
        value: node.child("value") ?? node,
      };
    walker.read(node);
    return [];
  });
}

function declareMember(
  walker: ComponentWalker,
  owner: Declaration,
  { name, node, value }: Entry,
  flags = 0,
  wanted?: Term,
) {
  const options = { self: self(owner), parent: owner, wanted };
  if (isCallable(value)) return declareFunction(walker, "method", name, value, { ...options, flags, span: node });
  return declareProperty(walker, name, node, value, { ...options, flags: Flag.constant });
}

/** Declares a function that Vue runs by itself, such as a hook or a watcher. */
function declareHook(walker: ComponentWalker, owner: Declaration, entry: Entry, wanted?: Term): Term {
  const hook = declared(declareMember(walker, owner, entry, 0, wanted));
  const result = walker.facts.site("calls", entry.name, call(hook));
  const site = walker.facts.body.sites.at(-1);
  if (site) site.via = "Vue hook";
  return result;
}

/** Says that a key or a string has been understood, so that it is not taken for a use of its namesakes. */
const explain = ({ facts }: ComponentWalker, key: Token) => facts.site("references", key, unknown);

function readComputed(walker: ComponentWalker, owner: Declaration, entry: Entry): void {
  if (entry.value.type !== "object") {
    declareMember(walker, owner, entry, Flag.getter);
    return;
  }
  explain(walker, entry.name);
  for (const accessor of entriesOf(walker, entry.value)) {
    const flags = Flag.getter | (accessor.name.text === "set" ? Flag.setter : 0);
    explain(walker, accessor.name);
    declareMember(walker, owner, { ...accessor, name: { ...accessor.name, text: entry.name.text } }, flags);
  }
}

function readWatcher(walker: ComponentWalker, owner: Declaration, { name, node, value }: Entry): void {
  const [watched = ""] = name.text.split(".");
  walker.facts.mentionMember(self(owner), { ...name, text: watched });
  const settings = value.type === "object" ? entriesOf(walker, value) : [{ name, node, value }];
  for (const setting of settings) {
    if (setting.name !== name) explain(walker, setting.name);
    if (isCallable(setting.value))
      declareHook(walker, owner, { ...setting, name: { ...name, text: `watch ${watched}` } });
    else walker.read(setting.value);
  }
}

/** The type of a prop, from `String`, `Object as PropType<Book>` or `Object as () => Book`. */
function propType(written: SyntaxNode | undefined, value: Term): Term {
  if (/^(String|Number|Boolean)$/.test(written?.text ?? "")) return builtin(written?.text.toLowerCase() ?? "");
  if (written?.type !== "as_expression") return unknown;
  return partsOf(written)[1]?.type === "function_type" ? resultOf(value) : value;
}

export function readProps(walker: ComponentWalker, owner: Declaration, props: SyntaxNode): void {
  const { facts } = walker;
  if (props.type === "array") {
    for (const item of partsOf(props)) {
      if (item.type === "string") facts.declare("field", keyOf(item) ?? "", item, { parent: owner });
      else walker.read(item);
    }
    return;
  }
  for (const { name, node, value } of entriesOf(walker, props)) {
    const field = facts.declare("field", name, node, { parent: owner });
    walker.argumentDepth++;
    const read = facts.inBody(field, () => walker.read(value));
    walker.argumentDepth--;
    field.type =
      value.type === "object" ? propType(propertyOf(value, "type"), member(read, "type")) : propType(value, read);
  }
}

/** Reads the literal that `data()` returns. */
export function readData(walker: ComponentWalker, owner: Declaration, object: SyntaxNode): Term {
  for (const { name, node, value } of entriesOf(walker, object)) {
    // An import is listed here only so that the template can see it.
    const flags = node === value && walker.imported.has(name.text) ? Flag.constant : 0;
    const field = walker.facts.declare("field", name, node, { parent: owner, flags });
    if (value.type === "shorthand_property_identifier") field.type = walker.facts.mention(value);
    else field.type = walker.read(value);
    if (field.type.op === "none") field.type = unknown;
  }
  return unknown;
}

function returnedObject(callable: SyntaxNode): SyntaxNode | undefined {
  const body = callable.child("body");
  const last = body?.type === "statement_block" ? partsOf(body).at(-1) : undefined;
  return unwrapped(last?.type === "return_statement" ? firstPart(last) : body);
}

/** The supertypes that a mixin brings. It may be a class, a component, or a plain object of options. */
export const basesOfMixin = (mixin: Term): Term[] => [
  member(mixin, "methods"),
  member(mixin, "computed"),
  either(instance(mixin), mixin),
];

/** The last supertypes of every component. An unknown one ends them, since any plugin can add a member. */
export function commonBases({ facts }: ComponentWalker, node: SyntaxNode): Term[] {
  return [declared(facts.declare("object", "", node, { inner: pluginsScope })), builtin("@Vue"), unknown];
}

/** Reads one option, and gives the supertypes that it adds. */
function readOption(walker: ComponentWalker, owner: Declaration, entry: Entry): Term[] {
  const { name, value } = entry;
  const key = name.text;
  if (isCallable(value)) {
    const data = key === "data" ? returnedObject(value) : undefined;
    if (data) walker.dataObjects.set(data, owner);
    const result = declareHook(walker, owner, entry, key === "setup" ? signature(unknown, [self(owner)]) : undefined);
    return /^(setup|asyncData|data)$/.test(key) && data?.type !== "object" ? [awaited(result)] : [];
  }
  if (value.type === "shorthand_property_identifier") {
    walker.facts.mention(value);
    return [];
  }
  explain(walker, name);
  if (key === "extends") return basesOfMixin(walker.read(value));
  if (key === "mixins" && value.type === "array") return walker.readAll(partsOf(value)).reverse().flatMap(basesOfMixin);
  if (key === "name" && value.type === "string") explain(walker, { text: unquoted(value), startLine: value.startLine });
  else if (key === "props") readProps(walker, owner, value);
  else if (key === "data") readData(walker, owner, value);
  else if (key === "computed") for (const one of entriesOf(walker, value)) readComputed(walker, owner, one);
  else if (key === "watch") for (const one of entriesOf(walker, value)) readWatcher(walker, owner, one);
  else if (key === "methods" || key === "filters")
    for (const one of entriesOf(walker, value)) declareMember(walker, owner, one);
  else {
    walker.argumentDepth++;
    walker.read(value);
    walker.argumentDepth--;
  }
  return [];
}

/** Declares the options as members of `owner`, and gives the supertypes that they add. */
export function readOptions(walker: ComponentWalker, owner: Declaration, options: SyntaxNode): Term[] {
  walker.hasOptions = true;
  const read = () => entriesOf(walker, options).flatMap((entry) => readOption(walker, owner, entry));
  return walker.facts.inMembers(owner, () => walker.withSelf(self(owner), read));
}
