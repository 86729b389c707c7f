import type { Readers } from "../../facts/walker";
import type { Language } from "../language";
import { findGlobal, findModule, findSubmodule, readManifest } from "./crates";
import { expressionReaders } from "./expressions";
import { importReaders } from "./imports";
import { itemReaders, publishBlanketMethods } from "./items";
import { library } from "./library";
import { macroReaders } from "./macros";
import { typeReaders } from "./types";
import { RustWalker } from "./walker";

const readers: Readers<RustWalker> = {
  ...typeReaders,
  ...expressionReaders,
  ...macroReaders,
  ...importReaders,
  ...itemReaders,
};

export const rust: Language = {
  family: "rust",
  names: ["rust"],
  extract(facts, parsed, root) {
    const walker = new RustWalker(facts, parsed, readers);
    walker.readChildren(root);
    publishBlanketMethods(walker);
  },
  readManifest,
  library,
  overloads: "arguments",
  extensions: true,
  closedModules: true,
  findModule,
  findSubmodule,
  findGlobal,
};
