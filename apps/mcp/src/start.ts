import type { CodebaseOptions } from "@x/research";
import type * as z from "zod";
import { createAnswerer } from "./answer";
import { parseServerOptions, serveInput } from "./command";
import { serverFactory } from "./server";
import { openWorkspace } from "./workspace";

/** What to serve, and how. The fields are the flags of `cairn mcp`, and the options of `openCodebase`. */
export interface ServerOptions extends CodebaseOptions, z.input<typeof serveInput> {
  /** What HTTP clients must send as a bearer token. By default, `CAIRN_MCP_TOKEN`. */
  token?: string;
}

/** A running MCP server. */
export interface CairnServer {
  /** Where it listens, when it serves HTTP. */
  url?: string;
  /** Settles once it has stopped: after `close`, or on stdio when the client has left. */
  closed: Promise<void>;
  close(): Promise<void>;
}

/** Serves a codebase over MCP, on stdio or Streamable HTTP. It answers at once, and indexes in the background. */
export async function startServer(options: ServerOptions = {}): Promise<CairnServer> {
  const { wait, ...address } = parseServerOptions(options);
  const exposure = { ...address, token: options.token ?? (options.env ?? process.env).CAIRN_MCP_TOKEN };
  const http = address.http ? await import("./http") : undefined;
  http?.checkExposure(exposure);
  const ofCodebase = Object.entries(options).filter(([name]) => name !== "token" && !(name in serveInput.shape));
  const workspace = await openWorkspace({ ...Object.fromEntries(ofCodebase), wording: "tools" });
  // Clients over HTTP share one root, so none of them may choose it.
  if (http) workspace.chooseRoot();
  const answerer = createAnswerer(workspace, wait * 1000);
  const factory = serverFactory(answerer, workspace);

  let stop = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  const listening: Promise<{ url?: string; close(): Promise<void> }> = http
    ? http.listenOnHttp(factory, exposure)
    : import("./stdio").then(({ listenOnStdio }) => listenOnStdio(factory, stop));
  const listener = await listening.catch(async (error: unknown) => {
    await workspace.close();
    throw error;
  });
  const closed = stopped.then(answerer.close).then(listener.close).finally(workspace.close);
  const close = () => {
    stop();
    return closed;
  };
  return { url: listener.url, closed, close };
}
