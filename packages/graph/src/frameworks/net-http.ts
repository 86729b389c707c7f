import type { Framework, Selector } from "../facts/wiring/framework";

/** A handler is a function, or a value that has the method `ServeHTTP`. */
export const servedBy = (handler: number): Selector => ({ all: [handler, { member: "ServeHTTP", of: handler }] });

/** A pattern may name a host before its path, and `{$}` only marks the end of the path. */
const path: Selector = { replace: "(?<=^|\\s)[\\w-]+\\.[\\w.-]+(?=/)|\\{\\$\\}", with: "", of: 0 };
const route = { is: "route", call: "Handle HandleFunc", arguments: 2, path, handler: servedBy(1) } as const;

/** Go's own server and client. Tests of every Go framework send their requests this way. */
export const netHttp: Framework = {
  name: "net/http",
  languages: ["go"],
  imports: ["net/http"],
  routers: "^http$|ServeMux$",
  rules: [
    { is: "router", call: "NewServeMux" },
    { is: "mount", call: "StripPrefix", on: "@root", prefix: 0, child: 1 },
    // What a field holds is not traced, so its name has to do.
    { ...route, receiver: "\\.\\w*[mM]ux$", unless: { chained: "Methods", select: 0 }, on: "@root" },
    route,
    { is: "request", call: "NewRequest", receiver: "^http(test)?$", method: 0, url: 1 },
    { is: "request", call: "NewRequestWithContext", receiver: "^http(test)?$", method: 1, url: 2 },
    {
      is: "request",
      call: "Get Head Post PostForm",
      receiver: "^http$|\\.Client\\(\\)$|DefaultClient$",
      method: "@name",
      url: 0,
    },
  ],
};
