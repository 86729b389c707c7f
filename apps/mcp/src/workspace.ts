// A codebase for a long-lived process. It keeps one open and watched, and replaces it when the settings or the user's
// trust change. Calls that are under way finish on the old one, which is closed after the last of them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CairnError, messageOf, notify } from "@x/common";
import { type Codebase, type CodebaseOptions, locateRoot, openCodebase } from "@x/research";

/** A codebase and the number of calls that are using it. It is retired once a newer one has taken its place. */
interface Lease {
  codebase: Codebase;
  calls: number;
  retired: boolean;
}

/** The one codebase that a server answers about. */
export interface Workspace extends Pick<Codebase, "run" | "close"> {
  /** Whether the root is only a guess from the working folder, which the client's roots would improve on. */
  wantsRoots(): boolean;
  /** Fixes the root, at the client's folder if it gave one. Later calls change nothing. */
  chooseRoot(folder?: string): void;
}

async function openWatched(options: CodebaseOptions): Promise<Lease> {
  const codebase = await openCodebase(options);
  await codebase.watch().catch(async (error: unknown) => {
    await codebase.close();
    throw error;
  });
  return { codebase, calls: 0, retired: false };
}

/** The root comes from the options, the repository around the working folder, the client, or that folder, in that order. */
async function knownRoot({ root, cwd, env = process.env }: CodebaseOptions): Promise<CodebaseOptions | undefined> {
  if (root !== undefined) return { root: (await locateRoot({ root })).root };
  const here = await locateRoot({ cwd });
  if (existsSync(join(here.root, ".git")) && !here.tooBroad) return { cwd: here.root };
  return env.CLAUDE_PROJECT_DIR ? { cwd: env.CLAUDE_PROJECT_DIR } : undefined;
}

/** Indexing starts as soon as the root is known. A change to the settings or to trust applies from the next call. */
export async function openWorkspace(options: CodebaseOptions): Promise<Workspace> {
  let location = await knownRoot(options);
  let current: Promise<Lease | undefined> = Promise.resolve(undefined);
  let closed = false;

  const closeIfIdle = async ({ retired, calls, codebase }: Lease) => retired && calls === 0 && codebase.close();
  async function refresh(lease: Lease | undefined): Promise<Lease> {
    if (closed) throw new CairnError("invalid_input", "The server is shutting down.");
    if (lease && (await lease.codebase.isCurrent())) return lease;
    const next = await openWatched({ ...options, ...location });
    if (lease) await closeIfIdle(Object.assign(lease, { retired: true }));
    return next;
  }
  async function use<Result>(task: (codebase: Codebase) => Promise<Result>): Promise<Result> {
    const previous = current;
    const taken = previous.then(refresh).then((lease) => Object.assign(lease, { calls: lease.calls + 1 }));
    current = taken.catch(() => previous);
    const lease = await taken;
    try {
      return await task(lease.codebase);
    } finally {
      lease.calls -= 1;
      await closeIfIdle(lease);
    }
  }
  const start = () =>
    use(async () => {}).catch((error: unknown) => notify(options, { code: "open_failed", message: messageOf(error) }));

  if (location) void start();
  return {
    run: (...call) => use((codebase) => codebase.run(...call)),
    wantsRoots: () => location === undefined,
    chooseRoot(folder) {
      if (location) return;
      location = { cwd: folder ?? options.cwd };
      void start();
    },
    async close() {
      closed = true;
      await (await current)?.codebase.close();
    },
  };
}
