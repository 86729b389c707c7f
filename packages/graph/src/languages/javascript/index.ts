import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { readBundlerConfig } from "./bundlers";
import { classReaders } from "./classes";
import { readComponentFile, withComponents } from "./components";
import { findAutoImport, publishAutoImports } from "./components/nuxt";
import { findRegistered, registryModule, registryScope } from "./components/registry";
import { ComponentWalker } from "./components/walker";
import { expressionReaders } from "./expressions";
import { functionReaders } from "./functions";
import { findGlobal } from "./globals";
import { importReaders } from "./imports";
import { lacksMember, library } from "./library";
import { readManifest } from "./manifests";
import { findModule, publishStem } from "./modules";
import { findFinder } from "./orms";
import { javascriptProfile } from "./profile";
import { publishGlobals } from "./script";
import { statementReaders } from "./statements";
import { typeReaders } from "./types";
import { counterpartsOf } from "./variants";
import { javascriptSyntax } from "./wiring";

const readers = withComponents({
  ...typeReaders,
  ...expressionReaders,
  ...functionReaders,
  ...classReaders,
  ...statementReaders,
  ...importReaders,
});

export const javascript: Language = {
  ...javascriptProfile,
  extract(facts, parsed, root) {
    const walker = new ComponentWalker(facts, parsed, readers);
    if (parsed.markup) readComponentFile(walker, root);
    else walker.readChildren(root);
    publishAutoImports(facts);
    publishGlobals(walker);
    publishStem(facts);
    readBundlerConfig(facts, root);
    readWiring(facts, root, javascriptSyntax);
  },
  readManifest,
  library,
  hoists: true,
  separateStaticMembers: true,
  lacksMember,
  findModule: (world, specifier, context) =>
    specifier === registryScope ? registryModule : findModule(world, specifier, context),
  findMember: (world, owner, name, space, file) =>
    owner === registryModule ? findRegistered(world, name, file) : findFinder(world, owner, name, space, file),
  findGlobal: (world, name, file, space, isExplained) =>
    isExplained ? undefined : (findAutoImport(world, name, file, space) ?? findGlobal(world, name, file, space)),
  prototypesOf: counterpartsOf,
};
