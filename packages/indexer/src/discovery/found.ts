import type { Stats } from "node:fs";
import type { Skip } from "../model/skips";

type Times = Pick<Stats, "size" | "mtimeMs" | "ctimeMs">;

export const stampOf = ({ size, mtimeMs, ctimeMs }: Times): string => `${size} ${mtimeMs} ${ctimeMs}`;

const noTimes: Times = { size: 0, mtimeMs: 0, ctimeMs: 0 };

/** A file to read, or something that is left out. */
export class Found {
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;

  constructor(
    { size, mtimeMs, ctimeMs }: Times,
    /** Named by `include`, so it may lie behind a link. */
    readonly included: boolean,
    readonly skip?: Skip,
  ) {
    this.size = size;
    this.mtimeMs = mtimeMs;
    this.ctimeMs = ctimeMs;
  }

  static skipped(skip: Skip): Found {
    return new Found(noTimes, false, skip);
  }

  /** Changes whenever the file may have changed. Formatting it is slow, and most queries need only the digest. */
  get stamp(): string {
    return this.skip?.reason ?? stampOf(this);
  }
}
