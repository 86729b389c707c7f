import type { Dispatcher, RequestInit as UndiciInit } from "undici";

export const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);

/**
 * A `fetch` that never follows a redirect, so keys and code go only where the user said. It comes from undici because
 * Node's own ignores `HTTPS_PROXY`, and gives up after five minutes, which a local model may well need.
 */
export function createFetch({ connectSeconds = 10 } = {}): (url: URL, init?: RequestInit) => Promise<Response> {
  const options = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: connectSeconds * 1000 };
  const agents = new Map<unknown, Dispatcher>();
  return async (url, init) => {
    const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
    const Route = isLoopback(url) ? Agent : EnvHttpProxyAgent;
    const dispatcher = agents.get(Route) ?? new Route(options);
    agents.set(Route, dispatcher);
    return (await fetch(url, { ...(init as UndiciInit), dispatcher, redirect: "manual" })) as Response;
  };
}
