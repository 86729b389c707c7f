import type { Readers } from "../../facts/walker";
import type { Language } from "../../resolve/language";
import { declarationReaders } from "./declarations";
import { expressionReaders } from "./expressions";
import { findModule, publishFile } from "./includes";
import { conversion, library } from "./library";
import {
  findByArguments,
  findGlobal,
  findNamespace,
  findSubmodule,
  globalScope,
  link,
  prototypesOf,
  visible,
} from "./linkage";
import { preprocessorReaders } from "./preprocessor";
import { cProfile } from "./profile";
import { typeReaders } from "./types";
import { CWalker } from "./walker";

const readers: Readers<CWalker> = {
  ...preprocessorReaders,
  ...typeReaders,
  ...expressionReaders,
  ...declarationReaders,
};

export const c: Language = {
  ...cProfile,
  extract(facts, parsed, root) {
    facts.file.inner = globalScope;
    publishFile(facts);
    new CWalker(facts, parsed, readers).readChildren(root);
  },
  library,
  implicitMembers: true,
  staticallyTyped: true,
  implicitConstructors: true,
  opaqueResults: true,
  conversion,
  findModule,
  findNamespace,
  findSubmodule,
  findGlobal,
  findByArguments,
  visible,
  link,
  prototypesOf,
};
