import { Writable } from "node:stream";
import type { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { codeOf } from "@x/common";

const PARENT_POLL_MS = 1000;
const GRACE_MS = 2000;

/** Keeps stdout for the protocol. Whatever else writes to it, as a library's `console.log` does, goes to stderr. */
function reserveStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _encoding, done) => write(chunk, done) });
}

/** An orphan gets a new parent on Unix; on Windows it keeps the number of the one that has gone. */
function hasGone(parent: number): boolean {
  if (process.platform !== "win32") return process.ppid !== parent;
  try {
    process.kill(parent, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Serves one client on stdin and stdout, and calls `stop` when it, or the wrapper that started us, has left. The
 * process then ends within moments, even in a step of indexing that cannot be interrupted.
 */
export function listenOnStdio(factory: () => McpServer, stop: () => void): { close(): Promise<void> } {
  let closing = false;
  const onGone = () => {
    if (!closing) setTimeout(process.exit, GRACE_MS).unref();
    stop();
  };
  const protocol = reserveStdout().on("error", onGone);
  const handle = serveStdio(factory, { transport: new StdioServerTransport(process.stdin, protocol) });
  process.stdin.once("end", onGone).once("close", onGone).once("pause", onGone);
  const parent = process.ppid;
  const watchdog = setInterval(() => hasGone(parent) && onGone(), PARENT_POLL_MS).unref();
  return {
    async close() {
      closing = true;
      clearInterval(watchdog);
      await handle.close();
      process.stdin.destroy();
    },
  };
}
