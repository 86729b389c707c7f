import type { Database } from "@x/storage/sql";
import type { Corpus, CorpusDocument } from "./corpus";
import { damagedIndex, inflate, readPackedTexts } from "./documents";

const cachedCharacters = 192_000_000;

/**
 * The texts that have been read, since inflating takes ten times as long as matching. A scan goes through every file in
 * turn, so once this is full it keeps what it has: evicting would leave nothing for the next scan.
 */
export class TextCache {
  /** By a segment's token, under which a document's id always means the same text. */
  readonly #segments = new Map<string, { texts: Map<number, string>; characters: number }>();
  #characters = 0;

  keepOnly({ segments }: Corpus): void {
    const tokens = new Set(segments.map(({ token }) => token));
    for (const [token, { characters }] of this.#segments) {
      if (tokens.has(token)) continue;
      this.#segments.delete(token);
      this.#characters -= characters;
    }
  }

  async read(database: Database, { segments }: Corpus, documents: readonly CorpusDocument[]): Promise<string[]> {
    const tokenOf = ({ segment }: CorpusDocument) => segments[segment]?.token ?? "";
    const known = documents.map((document) => this.#segments.get(tokenOf(document))?.texts.get(document.id));
    const missing = documents.filter((_, at) => known[at] === undefined).map(({ id }) => id);
    const packed = missing.length > 0 ? await readPackedTexts(database, missing) : undefined;
    return documents.map(
      (document, at) => known[at] ?? this.#add(tokenOf(document), document.id, packed?.get(document.id)),
    );
  }

  #add(token: string, id: number, packed: Uint8Array | undefined): string {
    if (!packed) throw damagedIndex();
    const text = inflate(packed).toString();
    const segment = this.#segments.get(token) ?? { texts: new Map(), characters: 0 };
    if (this.#characters + text.length > cachedCharacters || segment.texts.has(id)) return text;
    this.#segments.set(token, segment);
    segment.texts.set(id, text);
    segment.characters += text.length;
    this.#characters += text.length;
    return text;
  }
}
