import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { findGlobal, findModule, findSubmodule, readManifest } from "./crates";
import { expressionReaders } from "./expressions";
import { importReaders } from "./imports";
import { itemReaders, publishBlanketMethods } from "./items";
import { library } from "./library";
import { macroReaders } from "./macros";
import { rustProfile } from "./profile";
import { typeReaders } from "./types";
import { RustWalker } from "./walker";
import { rustSyntax } from "./wiring";

const readers: Readers<RustWalker> = {
  ...typeReaders,
  ...expressionReaders,
  ...macroReaders,
  ...importReaders,
  ...itemReaders,
};

export const rust: Language = {
  ...rustProfile,
  extract(facts, parsed, root) {
    const walker = new RustWalker(facts, parsed, readers);
    walker.readChildren(root);
    publishBlanketMethods(walker);
    readWiring(facts, root, rustSyntax);
  },
  readManifest,
  library,
  staticallyTyped: true,
  extensions: true,
  closedModules: true,
  findModule,
  findSubmodule,
  findGlobal,
};
