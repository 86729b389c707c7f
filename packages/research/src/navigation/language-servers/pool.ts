import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { messageOf } from "@x/common";
import type { Snapshot } from "@x/indexer";
import type { OperationContext } from "../../commands/context";
import { LanguageClient } from "./client";
import { findExecutable } from "./executable";
import { type ServerKind, serverKinds } from "./servers";

const DEFAULT_TIMEOUT_SECONDS = 5;
const IDLE_MS = 10 * 60_000;
const MAX_CRASHES = 3;

/** Keeps one kind of server running between questions, and stops it when none has come for a while. */
class Keeper {
  readonly scratch = mkdtempSync(join(tmpdir(), "cairn-server-"));
  client: LanguageClient | undefined;
  crashes = 0;
  #idle: NodeJS.Timeout | undefined;

  touch(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    clearTimeout(this.#idle);
    await client?.connection.close();
  }

  async close(): Promise<void> {
    await this.stop();
    await rm(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The running server, or why there is none. */
async function clientFor(context: OperationContext, kind: ServerKind): Promise<LanguageClient | string> {
  const { root } = context;
  const configured = kind.languages.map((language) => context.config.language_servers?.commands?.[language]);
  const [wanted = "", ...args] = configured.find(Boolean) ?? kind.command;
  const name = basename(wanted);
  const program = findExecutable(wanted, root);
  if (!program) return `${name} might settle the open sites, but it is not installed (outside the repository).`;
  const keeper = await context.resource(`language server ${kind.command[0]}`, () => new Keeper());
  const launch = kind.launch({ program, root, scratch: keeper.scratch });
  if (launch.needsTrust && !context.trusted) {
    return `${name} might settle the open sites, but it can run this repository's code. \`cairn trust\` allows it.`;
  }
  const { connect } = await import("./connection");
  if (keeper.client?.connection.hasStopped) {
    keeper.crashes++;
    await keeper.stop();
  }
  if (keeper.crashes >= MAX_CRASHES) return `${name} has stopped ${MAX_CRASHES} times, and is not started again.`;
  keeper.client ??= new LanguageClient(
    name,
    root,
    kind.languages,
    connect({ ...launch, command: [program, ...args], root, scratch: keeper.scratch }),
  );
  keeper.touch();
  return keeper.client;
}

/**
 * Lends `use` the server of a language, for a bounded time. Whatever goes wrong with the server costs a notice, and
 * what `use` had learnt by then stands.
 */
export async function withServer(
  context: OperationContext,
  snapshot: Snapshot,
  language: string,
  use: (client: LanguageClient, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { enabled = true, timeout = DEFAULT_TIMEOUT_SECONDS } = context.config.language_servers ?? {};
  const kind = serverKinds.find(({ languages }) => languages.includes(language));
  if (!enabled || !kind) return;
  const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
  let name = kind.command[0];
  try {
    const client = await clientFor(context, kind);
    if (typeof client === "string") return context.notice(client);
    name = client.name;
    context.onEvent?.({ type: "progress", step: `Asking ${name}` });
    await client.follow(snapshot);
    await use(client, AbortSignal.any([deadline, ...(context.signal ? [context.signal] : [])]));
  } catch (error) {
    context.signal?.throwIfAborted();
    context.notice(
      deadline.aborted
        ? `${name} did not finish in ${timeout} s, so some sites stay open. language_servers.timeout sets the wait.`
        : `${name} failed, so the answer is the graph's alone: ${messageOf(error).slice(0, 200)}`,
    );
  }
}
