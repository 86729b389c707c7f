import type { FactsBuilder } from "../builder";

/**
 * The names of the sites and declarations on each line of a file. It is asked about every token of the repository, so
 * a line's names are a linked list in shared arrays, rather than an array of their own.
 */
export class NamesByLine {
  /** The first is a placeholder, so that position 0 can end a list. */
  readonly #names = [""];
  /** For each name, the position of the one before it on its line. */
  readonly #earlier = [0];
  /** For each line, the position of its last name. */
  readonly #last: number[];

  constructor({ outline: { declarations }, body: { sites, positions } }: FactsBuilder) {
    this.#last = new Array<number>((positions[0]?.endLine ?? 0) + 1).fill(0);
    for (const { name, line } of sites) this.#add(name, line);
    for (let at = 0; at < declarations.length; at++) this.#add(declarations[at]?.name ?? "", positions[at]?.line ?? 0);
  }

  has(name: string, line: number): boolean {
    return this.#find(name, line) > 0;
  }

  /** Crosses out one use of a name on a line, and says whether there was one. */
  take(name: string, line: number): boolean {
    const at = this.#find(name, line);
    this.#names[at] = "";
    return at > 0;
  }

  #add(name: string, line: number): void {
    this.#earlier.push(this.#last[line] ?? 0);
    this.#last[line] = this.#names.push(name) - 1;
    // The setter `total=` is written with the token `total`.
    if (name.endsWith("=") && /\w=$/.test(name)) this.#add(name.slice(0, -1), line);
  }

  #find(name: string, line: number): number {
    let at = this.#last[line] ?? 0;
    while (at > 0 && this.#names[at] !== name) at = this.#earlier[at] ?? 0;
    return at;
  }
}
