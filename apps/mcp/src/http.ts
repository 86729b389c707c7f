// The Streamable HTTP transport, with the checks that every request passes first: host, origin, token and rate.
import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv4, isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { hostHeaderValidation, originValidation } from "@modelcontextprotocol/node";
import type { McpServer } from "@modelcontextprotocol/server";
import { CairnError, messageOf } from "@x/common";
import { handlerOf } from "./handler";

const ROUTE = "/mcp";
const METHODS = ["GET", "POST", "DELETE"];
const REQUESTS_PER_SECOND = 100;
const BURST = 200;
const MIN_TOKEN_LENGTH = 16;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

export interface HttpOptions {
  host: string;
  port: number;
  allowedHosts?: readonly string[];
  token?: string;
}

/** Answers a request that it refuses, and returns whether the request may go on. */
type Guard = (request: IncomingMessage, response: ServerResponse) => boolean;

const isLoopback = (host: string) =>
  host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));
const asUrlHost = (host: string) => (isIPv6(host) ? `[${host}]` : host.toLowerCase());

function refuse(response: ServerResponse, status: number, message: string, headers = {}): false {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }));
  return false;
}

function requireToken(token: string): Guard {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return ({ headers }, response) =>
    timingSafeEqual(digest(/^Bearer +(.*)/i.exec(headers.authorization ?? "")?.[1] ?? ""), digest(token)) ||
    refuse(response, 401, "Send the header Authorization: Bearer TOKEN.", { "www-authenticate": "Bearer" });
}

/** A token bucket. It comes after the other guards, so that refused strangers cannot use up a client's share. */
function limitRate(): Guard {
  let allowance = BURST;
  let last = performance.now();
  return (_request, response) => {
    const now = performance.now();
    allowance = Math.min(BURST, allowance + ((now - last) / 1000) * REQUESTS_PER_SECOND);
    last = now;
    if (allowance < 1) {
      return refuse(response, 429, `Send at most ${REQUESTS_PER_SECOND} requests a second.`, { "retry-after": "1" });
    }
    allowance -= 1;
    return true;
  };
}

const onlyRoute: Guard = ({ url = "" }, response) =>
  url.split("?")[0] === ROUTE || refuse(response, 404, `The server is at ${ROUTE}.`);

/** The SDK's check of the host reads `a@localhost` as `localhost`, and then fails to make a URL of it. */
const plainHost: Guard = ({ headers: { host = "" } }, response) =>
  (!/[@/\\?#\s]/.test(host) && URL.canParse(`http://${host}`)) ||
  refuse(response, 403, "The Host header must be a host, with or without a port.");

const knownMethod: Guard = ({ method = "" }, response) =>
  METHODS.includes(method) || refuse(response, 405, "Send requests with POST.", { allow: METHODS.join(", ") });

function guardsFor({ host, allowedHosts = [], token }: HttpOptions): Guard[] {
  const addresses = () => Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const own = isLoopback(host) ? [host] : [host, hostname(), ...addresses()];
  const names = [...LOOPBACK_NAMES, ...[...own, ...allowedHosts].map(asUrlHost)];
  return [
    plainHost,
    hostHeaderValidation(names),
    originValidation(names),
    ...(token ? [requireToken(token)] : []),
    limitRate(),
    onlyRoute,
    knownMethod,
  ];
}

/** Whatever can be reached from another machine, directly or through a proxy's name, needs a token. */
export function checkExposure({ host, allowedHosts = [], token = "" }: HttpOptions): void {
  if ((isLoopback(host) && allowedHosts.length === 0) || token.length >= MIN_TOKEN_LENGTH) return;
  const message = `Serving beyond loopback needs a token. Set CAIRN_MCP_TOKEN to ${MIN_TOKEN_LENGTH} or more random characters.`;
  throw new CairnError("invalid_input", message, { value: host });
}

export async function listenOnHttp(factory: () => McpServer, options: HttpOptions) {
  const guards = guardsFor(options);
  const handler = handlerOf(factory);
  const server = createServer({ requestTimeout: 30_000, headersTimeout: 10_000 }, (request, response) => {
    if (guards.every((guard) => guard(request, response))) void handler.handle(request, response);
  });
  try {
    await once(server.listen(options.port, options.host), "listening");
  } catch (cause) {
    throw new CairnError("invalid_input", `Cannot listen: ${messageOf(cause)}. Choose another port or host.`, {
      cause,
    });
  }
  return {
    url: `http://${asUrlHost(options.host)}:${(server.address() as AddressInfo).port}${ROUTE}`,
    async close(): Promise<void> {
      server.close();
      await handler.close();
      server.closeAllConnections();
    },
  };
}
