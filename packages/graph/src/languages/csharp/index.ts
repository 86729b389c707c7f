import { conditionalArms, LineTable } from "@x/chunker/internal";
import type { FactsBuilder } from "../../facts/builder";
import { Flag, has } from "../../facts/model";
import { partsOf } from "../../facts/syntax";
import { type Readers, Walker } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { callReaders } from "./calls";
import { declarationReaders } from "./declarations";
import { expressionReaders } from "./expressions";
import { functionReaders, readStatements } from "./functions";
import { conversion, library, winsTie } from "./library";
import { isLeftOut, readManifest, type SourceSettings, sourceSettings } from "./msbuild";
import {
  extensionFunctions,
  findGlobal,
  findModule,
  findNamespace,
  findSubmodule,
  namespaceReaders,
  namespaceScope,
  readNamespaceMembers,
  typeParts,
  visible,
} from "./namespaces";
import { patternReaders } from "./patterns";
import { csharpProfile } from "./profile";
import { typeReaders } from "./types";
import { csharpSyntax } from "./wiring";

const readers: Readers<Walker> = {
  ...namespaceReaders,
  ...typeReaders,
  ...expressionReaders,
  ...patternReaders,
  ...callReaders,
  ...functionReaders,
  ...declarationReaders,
};

/** Notes the `#if` conditions around each declaration. Only resolution sees the project file that decides them. */
function noteConditions({ outline, body }: FactsBuilder, text: string): void {
  const arms = conditionalArms(text);
  if (arms.length === 0) return;
  const lines = new LineTable(text);
  const ranges = arms.map(({ startOffset, endOffset, condition }) => ({
    from: lines.lineAt(startOffset),
    to: lines.lineAt(endOffset),
    condition,
  }));
  for (const [at, { id }] of outline.declarations.entries()) {
    const line = body.positions[at]?.line ?? 0;
    const around = ranges.filter(({ from, to }) => from < line && line < to);
    if (around.length > 0) sourceSettings(outline).conditions[id] = around.map(({ condition }) => condition).join("&&");
  }
}

export const csharp: Language = {
  ...csharpProfile,
  extract(facts, parsed, root) {
    const defined = [...parsed.text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)/gm)].map(([, name = ""]) => name);
    facts.outline.settings = { defined, conditions: {} } satisfies SourceSettings;
    facts.file.inner = namespaceScope("");
    const walker = new Walker(facts, parsed, readers);
    const parts = partsOf(root);
    readNamespaceMembers(
      walker,
      parts.filter(({ type }) => type !== "global_statement"),
    );
    readStatements(walker, parts.filter(({ type }) => type === "global_statement").flatMap(partsOf));
    noteConditions(facts, parsed.text);
    readWiring(facts, root, csharpSyntax);
  },
  readManifest,
  library,
  implicitMembers: true,
  staticallyTyped: true,
  namespacesAreNames: true,
  markedOverrides: true,
  exactTypeArguments: true,
  capitalisedMembers: true,
  opaqueResults: true,
  conversion,
  winsTie,
  standardContract: (method) =>
    has(method, Flag.overrides) && /^(?:ToString|Equals|GetHashCode)$/.test(method.name) ? "object" : undefined,
  findModule,
  findNamespace,
  findSubmodule,
  findGlobal,
  visible,
  extensionFunctions,
  typeParts,
  isLeftOut,
};
