import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { standardContract } from "../java/annotations";
import { findModule, packageScope } from "../java/packages";
import { callReaders } from "./calls";
import { classReaders } from "./classes";
import { controlReaders } from "./control";
import { expressionReaders } from "./expressions";
import { functionReaders } from "./functions";
import { conversion, library } from "./library";
import { lookUp } from "./lookup";
import { expectationsOf, packageReaders, visible } from "./packages";
import { kotlinProfile } from "./profile";
import { typeReaders } from "./types";
import { KotlinWalker } from "./walker";
import { kotlinSyntax } from "./wiring";

const readers: Readers<KotlinWalker> = {
  ...packageReaders,
  ...typeReaders,
  ...classReaders,
  ...functionReaders,
  ...controlReaders,
  ...callReaders,
  ...expressionReaders,
};

export const kotlin: Language = {
  ...kotlinProfile,
  extract(facts, parsed, root) {
    facts.file.inner = packageScope("");
    new KotlinWalker(facts, parsed, readers).readChildren(root);
    readWiring(facts, root, kotlinSyntax);
  },
  library,
  implicitMembers: true,
  staticallyTyped: true,
  functionalInterfaces: true,
  conversion,
  standardContract,
  findModule,
  visible,
  lookUp,
  prototypesOf: expectationsOf,
};
