import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServer } from "@modelcontextprotocol/server";
import type { Codebase } from "@x/research";
import { createAnswerer } from "./answer";
import { parseServerOptions } from "./command";
import { serverFactory } from "./server";

const MAX_BODY_BYTES = 256 * 1024;

/** Answers MCP's Streamable HTTP requests, on whatever path and port they arrive. */
export interface CairnHandler {
  /** For a server of web-standard requests, such as Hono or Next.js. */
  fetch(request: Request): Promise<Response>;
  /** For `node:http` or Express. Pass `body` if a middleware has already parsed it. */
  handle(request: IncomingMessage, response: ServerResponse, body?: unknown): Promise<void>;
  /** Stops the calls that are under way. The codebase stays open. */
  close(): Promise<void>;
}

export function handlerOf(factory: () => McpServer): CairnHandler {
  const handler = createMcpHandler(factory, { maxRequestBodySize: MAX_BODY_BYTES });
  return {
    fetch: (request) => handler.fetch(request),
    handle: toNodeHandler(handler, { maxRequestBodySize: MAX_BODY_BYTES }),
    close: () => handler.close(),
  };
}

/**
 * Serves an open codebase from a host's own HTTP server. It checks no token, `Host` or `Origin`: that is the host's
 * work. `wait` is how many seconds a call may take before the client is told to call again.
 *
 * @example
 * const mcp = createHandler(codebase);
 * createServer((request, response) => mcp.handle(request, response)).listen(7433, "127.0.0.1");
 */
export function createHandler(codebase: Codebase, options: { wait?: number } = {}): CairnHandler {
  const answerer = createAnswerer(codebase, parseServerOptions(options).wait * 1000);
  const handler = handlerOf(serverFactory(answerer));
  return {
    ...handler,
    close() {
      answerer.close();
      return handler.close();
    },
  };
}
