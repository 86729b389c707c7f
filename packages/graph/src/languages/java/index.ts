import { type Readers, Walker } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { standardContract } from "./annotations";
import { declarationReaders } from "./declarations";
import { expressionReaders } from "./expressions";
import { conversion, library } from "./library";
import { findModule, packageReaders, packageScope, visible } from "./packages";
import { javaProfile } from "./profile";
import { typeReaders } from "./types";
import { javaSyntax } from "./wiring";

const readers: Readers<Walker> = { ...packageReaders, ...typeReaders, ...expressionReaders, ...declarationReaders };

export const java: Language = {
  ...javaProfile,
  extract(facts, parsed, root) {
    facts.file.inner = packageScope("");
    new Walker(facts, parsed, readers).readChildren(root);
    readWiring(facts, root, javaSyntax);
  },
  library,
  implicitMembers: true,
  staticallyTyped: true,
  functionalInterfaces: true,
  conversion,
  standardContract,
  findModule,
  visible,
};
