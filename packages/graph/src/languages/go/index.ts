import { childOfType, firstPart } from "../../facts/syntax";
import type { Readers } from "../../facts/walker";
import { readWiring } from "../../facts/wiring/read";
import type { Language } from "../../resolve/language";
import { standardContract } from "./contracts";
import { declarationReaders, GoWalker } from "./declarations";
import { expressionReaders } from "./expressions";
import { findGlobal, findModule, joinPackage, readManifest, structuralPeers, visible } from "./packages";
import { goProfile } from "./profile";
import { typeReaders } from "./types";
import { goSyntax } from "./wiring";

const readers: Readers<GoWalker> = { ...typeReaders, ...expressionReaders, ...declarationReaders };

const library = `
@Slice<T>
  @index @second: T
  @first: _
@Map<K, V>
  @first: K
  @index @second: V
@Channel<T>
  @first: T
Seq<T>
  @first: T
Seq2<K, V>
  @first: K
  @second: V
Pointer<T>
  Load Swap(): T
OnceValue(F): F
append Clone Compact Clip Grow Delete DeleteFunc Insert Concat(T): T
`;

export const go: Language = {
  ...goProfile,
  extract(facts, parsed, root) {
    const walker = new GoWalker(facts, parsed, readers);
    const clause = childOfType(root, "package_clause");
    walker.fileFlags = joinPackage(
      facts,
      firstPart(clause)?.text ?? "",
      parsed.text.slice(0, clause?.startOffset ?? 0),
    );
    walker.readChildren(root);
    readWiring(facts, root, goSyntax);
  },
  readManifest,
  library,
  staticallyTyped: true,
  extensions: true,
  shallowestMember: true,
  opaqueResults: true,
  structuralPeers,
  standardContract,
  findModule,
  findGlobal,
  visible,
};
