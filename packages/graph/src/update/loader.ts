import { compareText } from "@x/common";
import type { Database } from "@x/common/sql";
import { hashText } from "../facts/hash";
import { unpackOutline } from "../facts/unpack";
import type { Catalogue, Demand, Supply } from "../resolve/catalogue";
import { nearest } from "../resolve/paths";
import type { Postings } from "./postings";
import { factsTable, selectCurrent } from "./tables";

const nearbyLabel = ({ key, near }: Demand) => `${key} ${near?.limit} ${near?.from}`;

/**
 * Brings stored outlines into the catalogue as lookups ask for them. Resolution is synchronous, so a lookup that
 * cannot be answered yet finds nothing and is noted; `load` then fetches what was noted, and the file is tried again.
 */
export class Loader implements Supply {
  readonly #covered = new Set<number | string>();
  readonly #loaded = new Set<number>();
  readonly #demands = new Map<number | string, Demand>();

  constructor(
    private readonly database: Database,
    private readonly catalogue: Catalogue,
    private readonly publishers: Postings,
  ) {}

  covers(demand: Demand): boolean {
    if (this.#covered.has(demand.key)) return true;
    const label = demand.near ? nearbyLabel(demand) : demand.key;
    if (this.#covered.has(label)) return true;
    this.#demands.set(label, demand);
    return false;
  }

  async load(): Promise<void> {
    const demands = [...this.#demands.values()];
    const files = await this.publishers.filesOf(demands.map(({ key }) => key));
    const filesOf = ({ key }: Demand) => files.get(key) ?? [];
    const isWide = (demand: Demand) => filesOf(demand).length > (demand.near?.limit ?? Infinity);
    const whole = demands.filter((demand) => !isWide(demand));
    await this.loadFiles(whole.flatMap(filesOf));
    for (const { key } of whole) this.#covered.add(key);
    await this.#loadNearest(demands.filter(isWide), filesOf);
    this.#demands.clear();
  }

  /** Loads the files with these hashed paths, or all files. */
  async loadFiles(files?: readonly number[]): Promise<void> {
    const wanted = files && [...new Set(files)].filter((file) => !this.#loaded.has(file));
    type Row = { path: string; outline: Uint8Array };
    const rows = await selectCurrent<Row>(this.database, factsTable, "path, outline", wanted && ["file", wanted]);
    for (const file of wanted ?? []) this.#loaded.add(file);
    for (const { path, outline } of rows) {
      if (!this.catalogue.outlines.has(path)) this.catalogue.add(unpackOutline(path, outline));
    }
  }

  async #loadNearest(demands: readonly Demand[], filesOf: (demand: Demand) => number[]): Promise<void> {
    const hashes = [...new Set(demands.flatMap(filesOf))];
    const rows = await selectCurrent<{ file: number; path: string }>(this.database, factsTable, "file, path", [
      "file",
      hashes,
    ]);
    rows.sort((a, b) => compareText(a.path, b.path));
    const plans = demands.map((demand) => {
      const files = new Set(filesOf(demand));
      const paths = rows.filter(({ file }) => files.has(file)).map(({ path }) => path);
      const { from = "", limit = paths.length } = demand.near ?? {};
      return { demand, paths, first: nearest(paths, from, limit, (path) => path) };
    });
    await this.loadFiles(plans.flatMap(({ first }) => first.map((path) => hashText(path))));
    for (const { demand, paths, first } of plans) {
      // A file that was listed through a colliding hash, or no longer has the key, took the place of one that counts.
      const publishers = this.catalogue.publishersOf(demand.scope, demand.name);
      if (!first.every((path) => publishers.has(path))) await this.loadFiles(paths.map((path) => hashText(path)));
      this.#covered.add(nearbyLabel(demand));
    }
  }
}
