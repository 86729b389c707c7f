import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { callReaders } from "./calls";
import { definitionReaders } from "./definitions";
import { expressionReaders } from "./expressions";
import { library } from "./library";
import { macroReaders } from "./macros";
import { findMember, findOverridden, isInTest } from "./members";
import { rubyProfile } from "./profile";
import { findModule, publishFeature } from "./requires";
import { statementReaders } from "./statements";
import { RubyWalker } from "./walker";
import { rubySyntax } from "./wiring";

const readers: Readers<RubyWalker> = {
  ...expressionReaders,
  ...statementReaders,
  ...callReaders,
  ...definitionReaders,
  ...macroReaders,
};

export const ruby: Language = {
  ...rubyProfile,
  extract(facts, parsed, root) {
    publishFeature(facts);
    new RubyWalker(facts, parsed, readers).readChildren(root);
    readWiring(facts, root, rubySyntax);
  },
  library,
  findModule,
  findMember,
  findOverridden,
  isLeftOut: (_, declaration) => isInTest(declaration),
};
