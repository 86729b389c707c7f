/** A remembered result, with the hashed keys and the other results that went into it. */
interface Memo<Result = unknown> {
  result: Result;
  uses: readonly (number | Memo)[];
  /** The run that it is limited to, or 0 if it holds for all. */
  run: number;
  isActive: boolean;
  collectedIn: number;
}

export interface Slot {
  memo: unknown;
}

const maxDepth = 150;

/**
 * Remembers results across files, and records which catalogue keys each file's resolution depends on.
 *
 * A result that met a cycle depends on where the cycle was entered, and one that met an unloaded key is provisional.
 * Both are kept for the current run only, so that no file's edges depend on which files were resolved before it.
 */
export class Tracker {
  /** Whether the current run has missed a lookup, and so has to be repeated. */
  isProvisional = false;
  #run = 0;
  #depth = 0;
  /** Whether the result being computed has met a cycle or a miss, and so holds for this run only. */
  #isTainted = false;
  #uses: (number | Memo)[] = [];

  /** Starts on a file. */
  begin(): void {
    this.#run++;
    this.isProvisional = false;
    this.#depth = 0;
    this.#uses = [];
  }

  /** Records that the result being computed depends on a key. */
  note(key: number): void {
    this.#uses.push(key);
  }

  /** A lookup needed a file that is not in memory yet. */
  miss(): void {
    this.isProvisional = true;
    this.#isTainted = true;
  }

  /** Computes a result once and keeps it in the slot. Using it again counts as making its lookups again. */
  remember<Result>(slot: Slot, compute: () => Result, onCycle: Result): Result {
    const known = slot.memo as Memo<Result> | undefined;
    if (known && (known.run === 0 || known.run === this.#run)) {
      if (known.run !== 0) this.#isTainted = true;
      if (!known.isActive && known.uses.length > 0) this.#uses.push(known);
      return known.result;
    }
    if (this.#depth >= maxDepth) {
      this.#isTainted = true;
      return onCycle;
    }
    const memo: Memo<Result> = { result: onCycle, uses: this.#uses, run: this.#run, isActive: true, collectedIn: 0 };
    const wasTainted = this.#isTainted;
    const start = this.#uses.length;
    slot.memo = memo;
    this.#isTainted = false;
    this.#depth++;
    memo.result = compute();
    this.#depth--;
    memo.uses = this.#uses.splice(start);
    memo.isActive = false;
    if (!this.#isTainted) memo.run = 0;
    this.#isTainted ||= wasTainted;
    if (memo.uses.length > 0) this.#uses.push(memo);
    return memo.result;
  }

  /** Every key that was looked up since `begin`, in order of value. */
  collect(): Int32Array {
    const keys = new Set<number>();
    const waiting = this.#uses;
    for (let use = waiting.pop(); use !== undefined; use = waiting.pop()) {
      if (typeof use === "number") keys.add(use);
      else if (use.collectedIn !== this.#run) {
        use.collectedIn = this.#run;
        for (const inner of use.uses) waiting.push(inner);
      }
    }
    return Int32Array.from(keys).sort();
  }
}
