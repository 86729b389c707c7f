import { type Readers, Walker } from "../../facts/walker";
import type { Language } from "../language";
import { declarationReaders } from "./declarations";
import { expressionReaders } from "./expressions";
import { conversion, library } from "./library";
import { findModule, packageReaders, packageScope, visible } from "./packages";
import { typeReaders } from "./types";

const readers: Readers<Walker> = { ...packageReaders, ...typeReaders, ...expressionReaders, ...declarationReaders };

export const java: Language = {
  family: "java",
  names: ["java"],
  extract(facts, parsed, root) {
    facts.file.inner = packageScope("");
    new Walker(facts, parsed, readers).readChildren(root);
  },
  library,
  implicitMembers: true,
  overloads: "inherited",
  functionalInterfaces: true,
  conversion,
  findModule,
  visible,
};
