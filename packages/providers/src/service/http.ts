import { memoize } from "@x/common";
import type { Dispatcher, RequestInit as UndiciInit } from "undici";

export const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);

type Fetch = (url: URL, init?: RequestInit) => Promise<Response>;

/**
 * A `fetch` that by default follows no redirect, so keys and code go only where the user said. It comes from undici
 * because Node's own ignores `HTTPS_PROXY`, and gives up after five minutes, which a local model may well need.
 */
export function createFetch({ connectSeconds = 10, followRedirects = false } = {}): Fetch {
  const options = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: connectSeconds * 1000 };
  const agentOf = memoize((Kind: new (settings: typeof options) => Dispatcher) => new Kind(options));
  return async (url, init) => {
    const { Agent, Dispatcher, EnvHttpProxyAgent, fetch } = await import("undici");
    // The route is chosen for each request, because a mirror on this machine may redirect to a host behind the proxy.
    const dispatcher = new Dispatcher();
    dispatcher.dispatch = (request, handler) =>
      agentOf(isLoopback(new URL(request.origin ?? url)) ? Agent : EnvHttpProxyAgent).dispatch(request, handler);
    const redirect = followRedirects ? "follow" : "manual";
    return (await fetch(url, { ...(init as UndiciInit), dispatcher, redirect })) as Response;
  };
}
