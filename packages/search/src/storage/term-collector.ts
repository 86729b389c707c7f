import { withRoom } from "@x/common";
import { analyse, isWordCode } from "../terms";
import { type DocumentPostings, posting } from "./postings";
import { SpanTable } from "./span-table";

/** Past this many words, what is remembered of earlier documents is dropped. */
const rememberedWords = 250_000;

/** Gathers the postings of one document after another, a chunk at a time. Each word is analysed once for all. */
export class TermCollector {
  readonly #words = new SpanTable();
  /** The terms of word `id` lie in `#wordTerms` from `#wordStarts[id]` to `#wordStarts[id + 1]`. */
  #wordStarts = new Uint32Array(1024);
  #wordTerms = new Uint32Array(1024);
  readonly #termIds = new Map<string, number>();
  readonly #terms: string[] = [];

  /** For each term, its byte in the current chunk, and its place in the current document's terms plus one. */
  #values = new Uint8Array(1024);
  #places = new Uint32Array(1024);
  #inChunk: number[] = [];
  #inDocument: number[] = [];
  #entries: number[] = [];
  #chunkEnds: number[] = [];

  get isFull(): boolean {
    return this.#words.size > rememberedWords;
  }

  /** Counts the terms of a span, and returns how many there were. */
  count(text: string, start: number, end: number): number {
    return this.#scan(text, start, Math.min(end, text.length), 0);
  }

  mark(text: string | undefined, flag: number): void {
    if (text) this.#scan(text, 0, text.length, flag);
  }

  raise(term: string, count: number): void {
    const id = this.#idOf(term);
    this.#values[id] = Math.max(this.#touch(id), count);
  }

  endChunk(): void {
    for (const id of this.#inChunk) {
      const place = this.#places[id] || this.#inDocument.push(id);
      this.#places[id] = place;
      this.#entries.push((place - 1) * 256 + (this.#values[id] ?? 0));
      this.#values[id] = 0;
    }
    this.#inChunk = [];
    this.#chunkEnds.push(this.#entries.length);
  }

  endDocument(): DocumentPostings {
    const terms = this.#inDocument.map((id) => this.#terms[id]).join("\n");
    const postings = { terms, entries: new Uint32Array(this.#entries), chunkEnds: new Uint32Array(this.#chunkEnds) };
    for (const id of this.#inChunk) this.#values[id] = 0;
    for (const id of this.#inDocument) this.#places[id] = 0;
    [this.#inChunk, this.#inDocument, this.#entries, this.#chunkEnds] = [[], [], [], []];
    return postings;
  }

  /** Sets a flag on each term of a span or, with no flag, counts it. */
  #scan(text: string, from: number, end: number, flag: number): number {
    let length = 0;
    for (let at = from; at < end; at++) {
      const start = at;
      while (at < end && isWordCode(text.charCodeAt(at))) at++;
      if (at === start) continue;
      const word = this.#wordAt(text, start, at);
      const last = this.#wordStarts[word + 1] ?? 0;
      for (let next = this.#wordStarts[word] ?? 0; next < last; next++, length++) {
        const id = this.#wordTerms[next] ?? 0;
        const value = this.#touch(id);
        this.#values[id] = flag === 0 && (value & posting.count) < posting.count ? value + 1 : value | flag;
      }
    }
    return length;
  }

  #wordAt(text: string, start: number, end: number): number {
    const known = this.#words.size;
    const word = this.#words.idOf(text, start, end);
    if (word === known) this.#learn(word, analyse(text.slice(start, end)));
    return word;
  }

  #learn(word: number, terms: readonly string[]): void {
    let end = this.#wordStarts[word] ?? 0;
    this.#wordTerms = withRoom(this.#wordTerms, end + terms.length);
    for (const term of terms) this.#wordTerms[end++] = this.#idOf(term);
    this.#wordStarts = withRoom(this.#wordStarts, word + 2);
    this.#wordStarts[word + 1] = end;
  }

  #touch(id: number): number {
    const value = this.#values[id] ?? 0;
    if (value === 0) this.#inChunk.push(id);
    return value;
  }

  #idOf(term: string): number {
    const known = this.#termIds.get(term);
    if (known !== undefined) return known;
    const id = this.#terms.push(term) - 1;
    this.#termIds.set(term, id);
    this.#values = withRoom(this.#values, id + 1);
    this.#places = withRoom(this.#places, id + 1);
    return id;
  }
}
