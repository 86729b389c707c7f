import { messageOf, notify, type TaskOptions } from "@x/common";
import { salvageVectors } from "@x/search/internal";
import { waitForLock } from "../freshness/refresh";
import type { Backend } from "../generations/backend";
import { createTables } from "../generations/stores";

/**
 * Runs `work`; if the index proves damaged, sets it aside, keeps the vectors that can still be read, and runs `work`
 * once more, which builds a new one.
 */
export async function withRecovery<Result>(
  backend: Backend,
  task: TaskOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  const { kysely: suspect } = await backend.database();
  try {
    return await work();
  } catch (error) {
    if (!backend.isDamage?.(error)) throw error;
    const { release } = await waitForLock(backend, task);
    try {
      // Whoever held the lock may have replaced the file already.
      if ((await backend.database()).kysely === suspect) await replaceDamagedIndex(backend, task, error);
    } finally {
      await release();
    }
    return work();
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
