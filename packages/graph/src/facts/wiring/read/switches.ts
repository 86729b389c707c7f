/** Tells which frameworks a file may use. */
import { memoize } from "@x/common";
import type { FactsBuilder } from "../../builder";
import type { Framework } from "../framework";
import { type Settings, wireKeys, wiringScope } from "../wire";
import { settingsIn } from "./settings";

export const patternOf = memoize((source: string) => new RegExp(source, "m"));

/** A module counts as imported if it is quoted, or follows one of the words with which languages import. */
const importPattern = memoize((module: string) => {
  const name = module.replace(/[.\\]/g, "\\$&");
  return new RegExp(`(?:["']|\\b(?:import|from|use|using|static) +)${name}(?![\\w-])`);
});

export const importsModule = (text: string, module: string): boolean =>
  text.includes(module) && importPattern(module).test(text);

export interface ActiveFramework {
  framework: Framework;
  needsProof: boolean;
}

export function activeIn(facts: FactsBuilder, text: string): ActiveFramework[] {
  return facts.frameworks.flatMap((framework): ActiveFramework[] => {
    const { imports, proof, sign, manifest } = framework;
    if (!isFor(framework, facts) || !patternOf(framework.files ?? "").test(facts.path)) return [];
    if (imports?.some((name) => importsModule(text, name)) || (proof !== undefined && patternOf(proof).test(text))) {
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

/** Publishes a manifest for each framework that it names, settings, and classes by their names where a framework needs that. */
export function publishForWiring(facts: FactsBuilder, text: string): void {
  if (facts.frameworks.some((framework) => isFor(framework, facts) && findsClassesByName(framework))) {
    for (const one of facts.outline.declarations) {
      if (one.kind === "class")
        facts.publish(one, [wiringScope, wireKeys.classes(one.name.toLowerCase().replaceAll("_", ""))]);
    }
  }
  for (const { name, manifest, settings } of facts.frameworks) {
    const end = settings && !facts.outline.language ? patternOf(settings).exec(facts.path) : null;
    if (end) {
      const values = settingsIn(text, !facts.path.endsWith(".properties"));
      facts.outline.settings = { folder: facts.path.slice(0, end.index), values } satisfies Settings;
      facts.publish(facts.file, [wiringScope, wireKeys.settings]);
    }
    if (manifest && patternOf(manifest.file).test(facts.path) && patternOf(manifest.text).test(text)) {
      facts.publish(facts.file, [wiringScope, wireKeys.manifests(name)]);
    }
  }
}
