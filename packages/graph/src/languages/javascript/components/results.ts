/**
 * The results of framework functions that hand back something of ours: `inject(Bell)` gives a `Bell`, and `ref(door)`
 * holds a door. Without these, what is called on such a result could not be resolved, or would seem to be external.
 */
import { nothing, type Term } from "../../../facts/model";
import type { SyntaxNode } from "../../../facts/syntax";
import { builtin, either, instance, member, resultOf, unknown } from "../../../facts/terms";
import type { ComponentWalker } from "./walker";

/** Gives a call's result from its first argument, its first type argument, and the call as it was read. */
type Rule = (argument: Term, type: Term, result: Term) => Term;

/** A class provides an instance of itself, and `InjectionKey<Bell>` says what it provides. A string says nothing. */
const providedBy = (token: Term) =>
  token.op === "builtin" ? unknown : either(instance(token), member(token, "@provided"));
const provided: Rule = (token, type) => either(type, providedBy(token));
const given: Rule = (value, type) => either(type, value.op === "none" ? unknown : value);
const computed: Rule = (callback, type) => either(type, resultOf(callback));
const typed: Rule = (_, type) => type;
const inRef =
  (rule: Rule): Rule =>
  (...parts) =>
    builtin("@Ref", rule(...parts));

const each = (names: string, rule: Rule) => names.split(" ").map((name) => [name, rule] as const);

const vueRules = new Map([
  ...each("inject", provided),
  ...each("reactive shallowReactive readonly markRaw toRefs withDefaults", given),
  ...each("ref shallowRef", inRef(given)),
  ...each("computed", inRef(computed)),
  ...each("defineModel useTemplateRef", inRef(typed)),
  ...each("defineProps", typed),
]);
const svelteRules = new Map([
  ...each("$state $state.raw $derived", given),
  ...each("$derived.by", computed),
  ...each("$props $bindable getContext", typed),
]);

export const vueModule = /^(vue(-demi|\/.*)?|@vue\/.*|@nuxtjs\/composition-api|#imports|#app)$/;
const containerName = /(testbed|injector|module(ref|fixture)?|app|context|container)$/i;

function ruleFor(walker: ComponentWalker, callee: SyntaxNode): Rule | undefined {
  const { imported, flavour, facts } = walker;
  const name = callee.text;
  if (callee.type === "member_expression" && /^(get|inject|resolve)$/.test(callee.child("property")?.text ?? "")) {
    const isContainer =
      containerName.test(callee.child("object")?.text ?? "") &&
      [...imported.values()].some((module) => /^@(angular|nestjs)\//.test(module));
    return isContainer ? (token, type, result) => either(type, providedBy(token), result) : undefined;
  }
  if (name !== "inject" && !vueRules.has(name) && !svelteRules.has(name)) return undefined;
  const module = imported.get(name);
  if (facts.locals.current(name) || (module === undefined && walker.declares(name))) return undefined;
  if (module === "@angular/core") return name === "inject" ? provided : undefined;
  if (module === "svelte" || name.startsWith("$")) return svelteRules.get(name);
  // Vue's macros need no import, and under Nuxt nothing does.
  return (module === undefined ? flavour === "vue" : vueModule.test(module)) ? vueRules.get(name) : undefined;
}

/** The value of a call that has been read as `result`. */
export function frameworkResult(walker: ComponentWalker, node: SyntaxNode, result: Term): Term {
  const callee = node.child("function");
  const rule = callee && result.op === "call" ? ruleFor(walker, callee) : undefined;
  if (!rule) return result;
  const [generic, argument = unknown] = result.operands;
  const [, type = unknown] = generic?.op === "apply" ? generic.operands : nothing;
  return rule(argument, type, result);
}
