import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { definitionReaders } from "./definitions";
import { expressionReaders } from "./expressions";
import { lacksMember, library } from "./library";
import { findModule, findSubmodule, publishModule, readManifest } from "./modules";
import { operatorReaders } from "./operators";
import { findManager } from "./orms";
import { pythonProfile } from "./profile";
import { statementReaders } from "./statements";
import { PythonWalker } from "./walker";
import { pythonSyntax } from "./wiring";

const readers: Readers<PythonWalker> = {
  ...expressionReaders,
  ...operatorReaders,
  ...statementReaders,
  ...definitionReaders,
};

export const python: Language = {
  ...pythonProfile,
  extract(facts, parsed, root) {
    publishModule(facts);
    new PythonWalker(facts, parsed, readers).readChildren(root);
    readWiring(facts, root, pythonSyntax);
  },
  readManifest,
  library,
  hoists: true,
  separateStaticMembers: true,
  typesAreValues: true,
  shapes: true,
  lacksMember,
  findMember: findManager,
  findModule,
  findSubmodule,
};
