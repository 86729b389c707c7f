/** Tells which of a framework's rules a call, an annotation, an object, an entry or a declaration sets off. */
import { groupBy, memoize } from "@x/common";
import type { Framework, Rule } from "../framework";
import { isOp } from "../wire";
import type { ExpressionReader } from "./expressions";
import { argumentTextOf, classAround, type Match, select } from "./selectors";
import { importsModule, patternOf } from "./switches";
import { wordsOf } from "./syntax";

export type Form = "call" | "annotation" | "object" | "entry" | "declaration";

const indexOf = memoize(({ rules }: Framework) => {
  const ofForm = (form: Form) => {
    const entries = rules.flatMap((rule) =>
      (form === "declaration" ? (rule.declaration ? ["*"] : []) : wordsOf(rule[form])).map((name) => ({ name, rule })),
    );
    const byName = [...groupBy(entries, ({ name }) => name)];
    return {
      exact: new Map(byName.map(([name, same]) => [name, same.map(({ rule }) => rule)])),
      endings: entries
        .filter(({ name }) => name.startsWith("*"))
        .map(({ name, rule }) => ({ ending: name.slice(1), rule })),
    };
  };
  return {
    call: ofForm("call"),
    annotation: ofForm("annotation"),
    object: ofForm("object"),
    entry: ofForm("entry"),
    declaration: ofForm("declaration"),
  };
}, new WeakMap());

const noRules: readonly Rule[] = [];

/** The rules that spell a name out come before those with a wildcard. */
export function rulesNamed(framework: Framework, form: Form, name: string): readonly Rule[] {
  const { exact, endings } = indexOf(framework)[form];
  const named = exact.get(name) ?? noRules;
  if (endings.length === 0) return named;
  return [...named, ...endings.filter(({ ending }) => name.endsWith(ending)).map(({ rule }) => rule)];
}

const passes = (pattern: string | undefined, text: () => string) =>
  pattern === undefined || patternOf(pattern).test(text());

/** `source` is the text of the file. */
export function fits(reader: ExpressionReader, source: string, rule: Rule, match: Match): boolean {
  const { headingOf } = reader.recorder;
  const classHeading = () => {
    const owner = classAround(match.bearer);
    return owner ? headingOf(owner) : "";
  };
  return (
    (match.bearer.kind !== "alias" || rule.bearerKind === "alias") &&
    passes(rule.declaration, () => match.name) &&
    match.arguments.length >= (rule.arguments ?? 0) &&
    passes(rule.bearerKind, () => match.bearer.kind) &&
    passes(rule.file, () => reader.facts.path) &&
    passes(rule.receiver, () => match.receiver?.text.slice(-200) ?? "") &&
    passes(rule.inClass, classHeading) &&
    passes(rule.heading, () => headingOf(match.bearer)) &&
    passes(rule.argumentText, () => argumentTextOf(match)) &&
    (rule.unlessImports === undefined || !importsModule(source, rule.unlessImports)) &&
    (rule.when === undefined || select(reader, match, rule.when) !== undefined) &&
    select(reader, match, rule.unless) === undefined
  );
}

/** One match for each positional argument, as `resources :hens, :eggs, only: :show` needs. */
export function splitByArgument(reader: ExpressionReader, match: Match): Match[] {
  const isShared = (node: Match["node"]) => reader.roleOf(node) === "functions" || isOp(reader.read(node), "named");
  const shared = match.arguments.filter(isShared);
  return match.arguments.filter((node) => !isShared(node)).map((node) => ({ ...match, arguments: [node, ...shared] }));
}
