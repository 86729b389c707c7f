/** Converts between offsets and 1-based lines of a text with `\n` line ends. */
export class LineTable {
  readonly text: string;
  readonly #starts = [0];

  constructor(text: string) {
    this.text = text;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#starts.push(at + 1);
  }

  get count(): number {
    return this.#starts.length;
  }

  lineAt(offset: number): number {
    const starts = this.#starts;
    let low = 0;
    let high = starts.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  start(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** The offset of the line's end, before its `\n`. */
  end(line: number): number {
    return (this.#starts[line] ?? this.text.length + 1) - 1;
  }

  slice(first: number, last = first): string {
    return this.text.slice(this.start(first), this.end(last));
  }

  isBlank(line: number): boolean {
    return !/\S/.test(this.slice(line));
  }
}

/** Drops a byte order mark and turns CRLF and CR into `\n`. */
export function normalizeText(text: string): string {
  const unmarked = text.replace(/^\ufeff+/, "");
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}
