// Reads from a grammar's WASM memory the tables that copy-from-memory.ts needs.
import type { Language } from "web-tree-sitter";
import type { NodeKind } from "./node";

/** What a grammar rule says about its children, by their position. Comments and other extras have no position. */
export interface Production {
  aliases: number[];
  fields: (string | undefined)[];
}

/** The parts of a grammar that turn the parser's raw subtrees into visible nodes. */
export interface GrammarTables {
  kinds: NodeKind[];
  productions: Production[];
}

/** Byte offsets in the runtime's `TSLanguage` struct. */
const PRODUCTION_COUNT = 28;
const FIELD_COUNT = 32;
const ALIASES_PER_PRODUCTION = 36;
const FIELD_SLICES = 64;
const FIELD_ENTRIES = 68;
const ALIAS_SEQUENCES = 84;

/** The runtime's wrapper objects keep the address of their struct under the key 0. */
export const addressOf = (wrapper: object): number => Reflect.get(wrapper, 0);

export function readGrammarTables(language: Language, memory: DataView): GrammarTables {
  const address = addressOf(language);
  const uint32Field = (offset: number) => memory.getUint32(address + offset, true);
  const uint16At = (at: number) => memory.getUint16(at, true);
  const aliasCount = uint16At(address + ALIASES_PER_PRODUCTION);

  const readProduction = (id: number): Production => {
    const sequence = uint32Field(ALIAS_SEQUENCES) + id * aliasCount * 2;
    const aliases = Array.from({ length: id === 0 ? 0 : aliasCount }, (_, at) => uint16At(sequence + at * 2));
    const fields = Array.from<string | undefined>({ length: aliasCount });
    const slice = uint32Field(FIELD_SLICES) + id * 4;
    for (let at = 0; uint32Field(FIELD_COUNT) > 0 && at < uint16At(slice + 2); at += 1) {
      const entry = uint32Field(FIELD_ENTRIES) + (uint16At(slice) + at) * 4;
      const isInherited = memory.getUint8(entry + 3) !== 0;
      if (!isInherited) fields[memory.getUint8(entry + 2)] ??= intern(language.fields[uint16At(entry)] ?? "");
    }
    return { aliases, fields };
  };

  return {
    kinds: Array.from(language.types, (type = "", id) => ({
      type: intern(type),
      isNamed: Boolean(language.nodeTypeIsNamed(id)),
      isError: false,
    })),
    productions: Array.from({ length: uint32Field(PRODUCTION_COUNT) }, (_, id) => readProduction(id)),
  };
}

/** Property keys are interned, which makes `node.type === "identifier"` a comparison of pointers. */
const intern = (name: string): string => Object.keys({ [name]: true })[0] ?? name;
