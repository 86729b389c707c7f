import { CairnError, messageOf, notify, type TaskOptions } from "@x/common";
import { salvageVectors } from "@x/search/internal";
import { waitForLock } from "../freshness/refresh";
import type { Backend } from "../generations/backend";
import { isInconsistency } from "../generations/consistency";
import { createTables } from "../generations/stores";
import { Replaced, requireRoot } from "../model/identity";

const maxRestarts = 10;

interface Recovery extends TaskOptions {
  root: string;
  /** Builds a generation from nothing, in the tables that are there. */
  rebuild(): Promise<void>;
}

/**
 * Runs `work`, and runs it again after either of two faults:
 *
 * - The index, its lock or the root was deleted or replaced meanwhile.
 * - The index proved damaged. It is first set aside, keeping the vectors that can still be read. That is tried once.
 */
export async function withRecovery<Result>(
  backend: Backend,
  recovery: Recovery,
  work: () => Promise<Result>,
): Promise<Result> {
  if (backend.readOnly) return work();
  const opened = async () => (await backend.database()).kysely;
  let damage: { error: unknown; suspect: unknown } | undefined;
  let repaired = false;
  for (let restarts = 0; ; restarts++) {
    let suspect: unknown;
    try {
      suspect = await opened();
      if (damage && damage.suspect === suspect) {
        repaired = true;
        await repair(backend, recovery, damage);
        suspect = await opened();
      }
      damage = undefined;
      return await work();
    } catch (error) {
      if (recovery.signal?.aborted || (error instanceof CairnError && error.code !== "storage_failed")) throw error;
      requireRoot(recovery.root);
      // A file that goes in the middle of a statement can cause any of the driver's errors.
      const replaced = error instanceof Replaced || (await opened().catch(() => undefined)) !== suspect;
      if (restarts === maxRestarts) throw replaced ? keepsVanishing(recovery.root, error) : error;
      if (replaced) {
        const message = "The index or its folder was deleted or replaced, so the work starts again.";
        notify(recovery, { code: "update_restarted", message });
      } else if (!repaired && (backend.isDamage?.(error) || isInconsistency(error))) damage = { error, suspect };
      else throw error;
    }
  }
}

function keepsVanishing(root: string, cause: unknown): CairnError {
  const message = `The index of ${root} keeps being deleted or replaced. Stop what does that, and ask again.`;
  return new CairnError("storage_failed", message, { cause, value: root });
}

async function repair(backend: Backend, recovery: Recovery, { error, suspect }: { error: unknown; suspect: unknown }) {
  if (!backend.setAside) {
    notify(recovery, { code: "index_damaged", message: `${messageOf(error)} It is being rebuilt.` });
    return recovery.rebuild();
  }
  const { release } = await waitForLock(backend, recovery);
  try {
    // Whoever held the lock may have replaced the file already.
    if ((await backend.database()).kysely !== suspect) return;
    await replaceDamagedIndex(backend, recovery, isInconsistency(error) ? error.cause : error);
  } finally {
    await release();
  }
}

async function replaceDamagedIndex(backend: Backend, task: TaskOptions, damage: unknown): Promise<void> {
  const damagedFile = await backend.setAside?.();
  if (!damagedFile) throw damage;
  const database = await backend.database();
  await backend.initialise?.();
  await createTables(database);
  const kept = await salvageVectors(damagedFile, database);
  const vectors = kept > 0 ? ` ${kept} vectors were kept.` : "";
  const message = `The index was damaged (${messageOf(damage)}). It is set aside and is being rebuilt.${vectors}`;
  notify(task, { code: "index_damaged", message });
}
