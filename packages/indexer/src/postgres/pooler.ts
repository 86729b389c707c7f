/**
 * Cairn keeps state in its sessions: the search path that selects a repository, and the writer's lock. A pooler in
 * transaction mode, such as PgBouncer, lends a session to other clients between transactions, so that one repository
 * would answer with another's code. Such a pooler is refused in two ways:
 *
 * - A probe at the first connection finds it before any state is set, unless the pooler is busy.
 * - Each session is given a mark, and behind any pooler each transaction begins by checking that it is still there.
 */
import { CairnError } from "@x/common";
import type { PoolClient } from "pg";

const refusal = () =>
  new CairnError(
    "invalid_config",
    "database.url leads to a pooler that shares sessions between clients, such as PgBouncer in transaction mode. Cairn needs sessions of its own: use the server's direct address, or a pool in session mode.",
  );

async function serverProcessOf(client: PoolClient): Promise<number | undefined> {
  return (await client.query<{ pid: number }>("select pg_backend_pid() as pid")).rows[0]?.pid;
}

/** A server greets a client with the number of its process. A pooler has to make one up. */
export async function isBehindPooler(client: PoolClient): Promise<boolean> {
  return !("processID" in client) || client.processID !== (await serverProcessOf(client));
}

/** While the second client holds a transaction open, the first must keep its server process to itself. */
export async function refuseSharedSessions(first: PoolClient, second: PoolClient): Promise<void> {
  const own = await serverProcessOf(first);
  await second.query("begin");
  try {
    if ((await serverProcessOf(second)) === own || (await serverProcessOf(first)) !== own) throw refusal();
  } finally {
    await second.query("rollback");
  }
}

/** Call inside a transaction, which no pooler moves to another session. */
export async function requireMark(client: PoolClient, mark: string): Promise<void> {
  const { rows } = await client.query<{ mark: string | null }>("select current_setting('cairn.session', true) as mark");
  if (rows[0]?.mark !== mark) throw refusal();
}
