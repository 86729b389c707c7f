// Starts a language server when a question first needs it, and keeps it running for the next one.
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { messageOf, type Notice, notify, type TaskOptions } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { findExecutable } from "@x/programs/find";
import { LanguageClient } from "./client";
import { type ServerKind, serverKinds } from "./servers";

const DEFAULT_TIMEOUT_SECONDS = 5;
const IDLE_MS = 10 * 60_000;
const MAX_CRASHES = 3;

/** What it takes to run language servers for one repository. */
export interface ServerAccess {
  root: string;
  /** Whether the user has agreed to run this repository's code. Some servers do run it. */
  trusted: boolean;
  /** A command for each language, in place of the usual one. */
  commands?: Readonly<Record<string, readonly string[] | undefined>>;
  /** How long one question may wait for a server. */
  timeoutSeconds?: number;
  /** Opens a resource once for each key, and closes it with the codebase. */
  resource<Resource extends { close(): Promise<void> }>(key: string, open: () => Resource): Promise<Resource>;
}

/** Keeps one kind of server running between questions, and stops it when none has come for a while. */
class ServerSlot {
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
async function clientFor(access: ServerAccess, kind: ServerKind): Promise<LanguageClient | Notice> {
  const { root } = access;
  const configured = kind.languages.map((language) => access.commands?.[language]);
  const [wanted = "", ...args] = configured.find(Boolean) ?? kind.command;
  const name = basename(wanted);
  const program = findExecutable(wanted, root);
  if (!program) {
    const message = `${name} might settle the open sites, but it is not installed (outside the repository).`;
    return { code: "server_not_installed", message };
  }
  const slot = await access.resource(`language server ${kind.command[0]}`, () => new ServerSlot());
  const launch = kind.launch({ program, root, scratch: slot.scratch });
  if (launch.obstacle) {
    return { code: "server_not_installed", message: `${name} might settle the open sites, but ${launch.obstacle}.` };
  }
  if (launch.needsTrust && !access.trusted) {
    return {
      code: "server_needs_trust",
      message: `${name} might settle the open sites, but it can run this repository's code.`,
      advice: { purpose: "allow it", operation: "trust" },
    };
  }
  const { connect } = await import("./connection");
  if (slot.client?.connection.hasStopped) {
    slot.crashes++;
    await slot.stop();
  }
  if (slot.crashes >= MAX_CRASHES) {
    return { code: "server_crashed", message: `${name} has stopped ${MAX_CRASHES} times, and is not started again.` };
  }
  slot.client ??= new LanguageClient(
    name,
    root,
    kind.languages,
    connect({ ...launch, command: [program, ...args], root, scratch: slot.scratch }),
  );
  slot.touch();
  return slot.client;
}

/**
 * Calls `use` with the server of a language, for a limited time. A server that is missing, slow or broken gives a
 * notice instead of an error, and the answers that `use` has had by then remain valid.
 */
export async function withServer(
  snapshot: Snapshot,
  language: string,
  options: ServerAccess & TaskOptions,
  use: (client: LanguageClient, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, signal } = options;
  const kind = serverKinds.find(({ languages }) => languages.includes(language));
  if (!kind) return;
  const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  let name = kind.command[0];
  try {
    const client = await clientFor(options, kind);
    if (!(client instanceof LanguageClient)) return notify(options, client);
    name = client.name;
    options.onEvent?.({ type: "progress", step: `Asking ${name}` });
    await client.sync(snapshot);
    await use(client, AbortSignal.any([deadline, ...(signal ? [signal] : [])]));
  } catch (error) {
    signal?.throwIfAborted();
    if (deadline.aborted) {
      const message = `${name} did not finish in ${timeoutSeconds} s, so some sites stay open. language_servers.timeout sets the wait.`;
      notify(options, { code: "server_timed_out", message });
    } else {
      const message = `${name} failed, so the answer is the graph's alone: ${messageOf(error).slice(0, 200)}`;
      notify(options, { code: "server_failed", message });
    }
  }
}
