import type { Readers } from "../../facts/walker";
import type { Language } from "../../resolve/language";
import { readWiring } from "../../wiring/read";
import { readBundlerConfig } from "./bundlers";
import { classReaders } from "./classes";
import { expressionReaders } from "./expressions";
import { functionReaders } from "./functions";
import { findGlobal } from "./globals";
import { importReaders } from "./imports";
import { lacksMember, library } from "./library";
import { readManifest } from "./manifests";
import { findModule, publishStem } from "./modules";
import { javascriptProfile } from "./profile";
import { publishGlobals, ScriptWalker } from "./script";
import { statementReaders } from "./statements";
import { typeReaders } from "./types";
import { counterpartsOf } from "./variants";
import { javascriptSyntax } from "./wiring";

const readers: Readers<ScriptWalker> = {
  ...typeReaders,
  ...expressionReaders,
  ...functionReaders,
  ...classReaders,
  ...statementReaders,
  ...importReaders,
};

export const javascript: Language = {
  ...javascriptProfile,
  extract(facts, parsed, root) {
    const walker = new ScriptWalker(facts, parsed, readers);
    walker.readChildren(root);
    if (parsed.markup) {
      walker.isModule = true;
      const starts = [0, ...parsed.markup.scripts.map(({ endOffset }) => endOffset)];
      const unread = starts.map((startOffset, at) => ({
        startOffset,
        endOffset: parsed.markup?.scripts[at]?.startOffset ?? parsed.text.length,
      }));
      facts.markup.push({ expressions: [], strings: [], unread });
    }
    publishGlobals(walker);
    publishStem(facts);
    readBundlerConfig(facts, root);
    readWiring(facts, root, javascriptSyntax);
  },
  readManifest,
  library,
  hoists: true,
  separateStaticMembers: true,
  lacksMember,
  findModule,
  findGlobal,
  prototypesOf: counterpartsOf,
};
