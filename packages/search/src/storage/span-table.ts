import { withRoom } from "@x/common";

/**
 * Numbers the distinct spans of texts from 0, as they are first seen. A `Map` would need a new string for each span
 * that is looked up, which was most of the cost of indexing words.
 */
export class SpanTable {
  size = 0;
  /** Open addressing. A slot is a hash, then its span's id plus one. */
  #slots = new Int32Array(2 * 1024);
  #codes = new Uint16Array(4096);
  /** Span `id` lies in `#codes` from `#starts[id]` to `#starts[id + 1]`. */
  #starts = new Uint32Array(512);

  idOf(text: string, start = 0, end = text.length): number {
    let hash = 0x811c9dc5 | 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = slotOf(hash, mask); ; slot = (slot + 2) & mask) {
      const id = (slots[slot + 1] ?? 0) - 1;
      if (id < 0) return this.#add(text, start, end, hash, slot);
      if (slots[slot] === hash && this.#equals(id, text, start, end)) return id;
    }
  }

  #equals(id: number, text: string, start: number, end: number): boolean {
    const codes = this.#codes;
    const shift = (this.#starts[id] ?? 0) - start;
    if (this.#starts[id + 1] !== end + shift) return false;
    for (let at = start; at < end; at++) if (codes[at + shift] !== text.charCodeAt(at)) return false;
    return true;
  }

  #add(text: string, start: number, end: number, hash: number, slot: number): number {
    const id = this.size++;
    const shift = (this.#starts[id] ?? 0) - start;
    this.#codes = withRoom(this.#codes, end + shift);
    for (let at = start; at < end; at++) this.#codes[at + shift] = text.charCodeAt(at);
    this.#starts = withRoom(this.#starts, id + 2);
    this.#starts[id + 1] = end + shift;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = id + 1;
    if (4 * this.size > this.#slots.length) this.#grow();
    return id;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = slotOf(old[from] ?? 0, mask);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from] ?? 0;
      slots[slot + 1] = old[from + 1] ?? 0;
    }
    this.#slots = slots;
  }
}

const slotOf = (hash: number, mask: number) => ((hash ^ (hash >>> 15)) << 1) & mask;
