import type { Readers } from "../../facts/walker";
import type { Language } from "../../resolve/language";
import { callReaders } from "./calls";
import { expressionReaders } from "./expressions";
import { lacksMember, library } from "./library";
import { findModule, findSubmodule, overriddenThroughTrait, readManifest, visible } from "./namespaces";
import { phpProfile } from "./profile";
import { statementReaders } from "./statements";
import { PhpWalker } from "./walker";

const readers: Readers<PhpWalker> = { ...statementReaders, ...expressionReaders, ...callReaders };

export const php: Language = {
  ...phpProfile,
  extract(facts, parsed, root) {
    new PhpWalker(facts, parsed, readers).read(root);
  },
  readManifest,
  library,
  openResults: true,
  lacksMember,
  findModule,
  findSubmodule,
  visible,
  prototypesOf: overriddenThroughTrait,
};
