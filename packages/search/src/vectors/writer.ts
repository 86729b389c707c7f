import { CairnError } from "@x/common";
import type { Database } from "@x/storage/sql";
import { lengthOf, maxWidth } from "./quantise";
import { enterSpace, markChanged, type Space, spaceOf } from "./spaces";
import { storeOf } from "./store";

function faultIn(vectors: readonly Float32Array[], expected: { count: number; width: number }): string | undefined {
  if (vectors.length !== expected.count) return `${vectors.length} vectors for ${expected.count} texts`;
  if (expected.width < 1 || expected.width > maxWidth) {
    return `vectors of ${expected.width} dimensions, where 1 to ${maxWidth} are supported`;
  }
  const odd = vectors.find((vector) => vector.length !== expected.width);
  if (odd) return `vectors of both ${expected.width} and ${odd.length} dimensions`;
  return vectors.every((vector) => Number.isFinite(lengthOf(vector))) ? undefined : "numbers that are not finite";
}

/** Checks a model's replies and stores them. The first reply settles the width. */
export class VectorWriter {
  space: Space | undefined;
  #entered: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly model: string,
  ) {}

  async write(keys: readonly number[], vectors: readonly Float32Array[]): Promise<void> {
    const space = this.space ?? spaceOf(this.model, vectors[0]?.length ?? 0);
    const fault = faultIn(vectors, { count: keys.length, width: space.width });
    if (fault) {
      const message = `${this.model} replied with ${fault}. Check that it is an embedding model, then index again.`;
      throw new CairnError("provider_failed", message, { value: this.model });
    }
    this.space = space;
    const store = storeOf(this.database, space);
    this.#entered ??= store.create().then(() => enterSpace(this.database, space));
    await this.#entered;
    await store.add(keys, vectors);
    await markChanged(this.database, space);
  }
}
