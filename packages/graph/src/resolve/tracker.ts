/**
 * Remembers results across files, records which catalogue keys each file's resolution depends on, and bounds its work.
 * Nothing here lets a file's edges depend on which files were resolved before it, so any thread may resolve any file.
 *
 * - **Cycles and misses.** A result that met a cycle depends on where the cycle was entered, and one that met an
 *   unloaded key is provisional. Both are kept for the current file only.
 * - **Groups.** A result can rest on thousands of keys and serve thousands of files, as the list of a barrel's modules
 *   does. Its keys then form a group with a key of its own, and that one key is all that each file records.
 * - **Work** is counted in steps, of which a lookup is one. Each site has its own allowance, and so has each remembered
 *   result. A site is not charged for the remembered results that it uses, since another may have paid for them.
 */
import { mix } from "../facts/hash";

/** Keys that are recorded once, for all the files that depend on them together. */
export interface KeyGroup {
  key: number;
  /** In order of value. They include the keys of the inner groups. */
  keys: Int32Array;
  inner: readonly KeyGroup[];
}

/** A remembered result, with the hashed keys and the other results that went into it. */
interface Memo<Result = unknown> {
  result: Result | OutOfWork;
  uses: readonly Use[];
  /** How many keys its uses lead to, with repeats. */
  weight: number;
  /** How deeply other results nest inside it. */
  height: number;
  /** The run that computed it. */
  run: number;
  /** Whether it holds for later runs too. */
  isLasting: boolean;
  /** The last walk over the uses that came by. */
  walk: number;
}

type Use = number | Memo | KeyGroup;

export interface Slot {
  memo: unknown;
}

/** The most steps that one site may take. Past them its edge is ambiguous, and coverage lists it. */
export const maxStepsForSite = 50_000;
/** A remembered result may be a table of the whole repository, such as that of its routes. */
const maxStepsForResult = 1_000_000;
const maxDepth = 150;
/** A result that rests on more distinct keys than this has them in a group. They are counted at twice as many uses. */
const maxLooseKeys = 128;

/** The key of a group ends in ten zero bits. Other keys may too, and then name no stored group. */
export const mayBeGroup = (key: number): boolean => (key & 1023) === 0;

class OutOfWork extends RangeError {}
const outOfWork = new OutOfWork("it takes more work than resolution allows");

const sorted = (keys: ReadonlySet<number>) => new Int32Array([...keys]).sort();

export class Tracker {
  /** Whether the current run has missed a lookup, and so has to be repeated. */
  isProvisional = false;
  /** The steps that lookups and comparisons have taken in all. Passes over lists are left out. */
  steps = 0;
  #stepsLeft = Infinity;
  #run = 0;
  #walks = 0;
  #depth = 0;
  /** The greatest height among the results that the one being computed has used. */
  #height = 0;
  /** Whether the result being computed has met a cycle or a miss, and so holds for this run only. */
  #isTainted = false;
  #uses: Use[] = [];

  /** Starts a run, which resolves one file. */
  begin(): void {
    this.#run++;
    this.isProvisional = false;
    this.#stepsLeft = Infinity;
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

  /** Counts work, and abandons the site or the result that has used up its allowance. */
  spend(steps: number): void {
    this.steps += steps;
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0) throw outOfWork;
  }

  /** Counts a quick pass over a list. */
  spendOnScan({ length }: readonly unknown[]): void {
    this.#stepsLeft -= length >> 3;
    this.spend(1);
  }

  /** Does the work of one site. If that needs too many steps, or a result that did, it gives `onLimit`. */
  withinLimit<Result>(work: () => Result, onLimit: Result): Result {
    this.#stepsLeft = maxStepsForSite;
    const result = attempt(work);
    this.#stepsLeft = Infinity;
    return result === outOfWork ? onLimit : (result as Result);
  }

  /** Computes a result once and keeps it in the slot. Using it again counts as making its lookups again. */
  remember<Result>(slot: Slot, compute: () => Result, onCycle: Result): Result {
    let memo = slot.memo as Memo<Result> | undefined;
    // A result that could not be computed from this depth is not taken from an earlier run either.
    if (!memo || !(memo.run === this.#run || (memo.isLasting && this.#depth + memo.height <= maxDepth))) {
      if (this.#depth >= maxDepth) {
        this.#isTainted = true;
        return onCycle;
      }
      memo = this.#compute(slot, compute, onCycle);
    }
    if (!memo.isLasting) this.#isTainted = true;
    if (memo.height > this.#height) this.#height = memo.height;
    if (memo.weight > 0) this.#uses.push(memo);
    if (memo.result === outOfWork) throw outOfWork;
    return memo.result as Result;
  }

  #compute<Result>(slot: Slot, compute: () => Result, onCycle: Result): Memo<Result> {
    const memo: Memo<Result> = {
      result: onCycle,
      uses: noUses,
      weight: 0,
      height: 0,
      run: this.#run,
      isLasting: false,
      walk: 0,
    };
    const wasTainted = this.#isTainted;
    const stepsLeft = this.#stepsLeft;
    const height = this.#height;
    const start = this.#uses.length;
    slot.memo = memo;
    this.#isTainted = false;
    this.#stepsLeft = maxStepsForResult;
    this.#height = 0;
    this.#depth++;
    memo.result = attempt(compute);
    this.#depth--;
    memo.height = this.#height + 1;
    memo.isLasting = !this.#isTainted;
    if (this.#uses.length > start) this.#keepUses(memo, this.#uses.splice(start));
    this.#isTainted = wasTainted;
    this.#stepsLeft = stepsLeft;
    this.#height = height;
    return memo;
  }

  #keepUses(memo: Memo, uses: Use[]): void {
    let weight = 0;
    for (const use of uses) weight += typeof use !== "number" && "weight" in use ? use.weight : 1;
    memo.uses = uses;
    memo.weight = Math.min(weight, 2 * maxLooseKeys);
    if (weight < 2 * maxLooseKeys || !memo.isLasting) return;
    const { keys, groups } = this.#flatten(uses);
    if (keys.size > maxLooseKeys) {
      const members = sorted(keys);
      memo.uses = [{ key: members.reduce(mix, 0) << 10, keys: members, inner: groups }];
    } else {
      memo.uses = [...keys, ...groups];
    }
    memo.weight = Math.min(memo.uses.length, maxLooseKeys);
  }

  /** The distinct keys that some uses lead to. It empties the list. */
  #flatten(waiting: Use[]): { keys: Set<number>; groups: KeyGroup[] } {
    const walk = ++this.#walks;
    const keys = new Set<number>();
    const groups = new Set<KeyGroup>();
    for (let use = waiting.pop(); use !== undefined; use = waiting.pop()) {
      if (typeof use === "number") keys.add(use);
      else if (!("weight" in use)) {
        keys.add(use.key);
        groups.add(use);
      } else if (use.walk !== walk) {
        use.walk = walk;
        for (const inner of use.uses) waiting.push(inner);
      }
    }
    return { keys, groups: [...groups] };
  }

  /** Every key that was looked up since `begin`, in order of value, and the groups that some of them stand for. */
  collect(): { keys: Int32Array; groups: KeyGroup[] } {
    const { keys, groups } = this.#flatten(this.#uses);
    return { keys: sorted(keys), groups };
  }
}

const noUses: readonly Use[] = [];

function attempt<Result>(work: () => Result): Result | OutOfWork {
  try {
    return work();
  } catch (error) {
    if (error === outOfWork) return outOfWork;
    throw error;
  }
}
