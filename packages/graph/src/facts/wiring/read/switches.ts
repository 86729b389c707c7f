/** Tells which frameworks a file may use. */
import { memoize } from "@x/common";
import type { FactsBuilder } from "../../builder";
import type { Framework } from "../framework";
import { wireKeys, wiringScope } from "../wire";

export const patternOf = memoize((source: string) => new RegExp(source, "m"));

/** A module counts as imported if it is quoted, or follows one of the words with which languages import. */
const importPattern = memoize(({ imports = [] }: Framework) => {
  const modules = imports.map((name) => name.replace(/[.\\]/g, "\\$&")).join("|");
  return new RegExp(`(?:["']|\\b(?:import|from|use|using|static) +)(?:${modules})(?![\\w-])`);
}, new WeakMap());

export interface ActiveFramework {
  framework: Framework;
  needsProof: boolean;
}

export function activeIn(facts: FactsBuilder, text: string): ActiveFramework[] {
  return facts.frameworks.flatMap((framework): ActiveFramework[] => {
    const { imports, sign, manifest } = framework;
    if (!isFor(framework, facts) || !patternOf(framework.files ?? "").test(facts.path)) return [];
    if (imports?.some((name) => text.includes(name)) && importPattern(framework).test(text)) {
      return [{ framework, needsProof: false }];
    }
    return sign !== undefined && patternOf(sign).test(text) ? [{ framework, needsProof: manifest !== undefined }] : [];
  });
}

/** Whether some rule finds a class by a text, as a route that is written `"users#show"` does. */
const findsClassesByName = memoize(
  ({ rules }: Framework) => JSON.stringify(rules).includes('"classNamed"'),
  new WeakMap(),
);

const isFor = ({ languages }: Framework, { outline }: FactsBuilder) =>
  languages.includes(outline.language) || languages.includes(outline.family);

/** Publishes a manifest for each framework that it names, and classes by their names where a framework needs that. */
export function publishForWiring(facts: FactsBuilder, text: string): void {
  if (facts.frameworks.some((framework) => isFor(framework, facts) && findsClassesByName(framework))) {
    for (const one of facts.outline.declarations) {
      if (one.kind === "class")
        facts.publish(one, [wiringScope, wireKeys.classes(one.name.toLowerCase().replaceAll("_", ""))]);
    }
  }
  for (const { name, manifest } of facts.frameworks) {
    if (manifest && patternOf(manifest.file).test(facts.path) && patternOf(manifest.text).test(text)) {
      facts.publish(facts.file, [wiringScope, wireKeys.manifests(name)]);
    }
  }
}
