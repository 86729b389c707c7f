import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { callReaders } from "./calls";
import { expressionReaders } from "./expressions";
import { lacksMember, library } from "./library";
import { findModel } from "./models";
import { findModule, findSubmodule, overriddenThroughTrait, readManifest, visible } from "./namespaces";
import { phpProfile } from "./profile";
import { statementReaders } from "./statements";
import { PhpWalker } from "./walker";
import { phpSyntax } from "./wiring";

const readers: Readers<PhpWalker> = { ...statementReaders, ...expressionReaders, ...callReaders };

export const php: Language = {
  ...phpProfile,
  extract(facts, parsed, root) {
    new PhpWalker(facts, parsed, readers).read(root);
    readWiring(facts, root, phpSyntax);
  },
  readManifest,
  library,
  openResults: true,
  lacksMember,
  findMember: findModel,
  findModule,
  findSubmodule,
  visible,
  prototypesOf: overriddenThroughTrait,
};
