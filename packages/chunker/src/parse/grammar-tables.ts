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
  const word = (offset: number) => memory.getUint32(address + offset, true);
  const half = (at: number) => memory.getUint16(at, true);
  const aliasCount = half(address + ALIASES_PER_PRODUCTION);

  const readProduction = (id: number): Production => {
    const sequence = word(ALIAS_SEQUENCES) + id * aliasCount * 2;
    const aliases = Array.from({ length: id === 0 ? 0 : aliasCount }, (_, at) => half(sequence + at * 2));
    const fields = Array.from<string | undefined>({ length: aliasCount });
    const slice = word(FIELD_SLICES) + id * 4;
    for (let at = 0; word(FIELD_COUNT) > 0 && at < half(slice + 2); at += 1) {
      const entry = word(FIELD_ENTRIES) + (half(slice) + at) * 4;
      const isInherited = memory.getUint8(entry + 3) !== 0;
      if (!isInherited) fields[memory.getUint8(entry + 2)] ??= intern(language.fields[half(entry)] ?? "");
    }
    return { aliases, fields };
  };

  return {
    kinds: Array.from(language.types, (type = "", id) => ({
      type: intern(type),
      isNamed: Boolean(language.nodeTypeIsNamed(id)),
      isError: false,
    })),
    productions: Array.from({ length: word(PRODUCTION_COUNT) }, (_, id) => readProduction(id)),
  };
}

/** Property keys are interned, which makes `node.type === "identifier"` a comparison of pointers. */
const intern = (name: string): string => Object.keys({ [name]: true })[0] ?? name;
