import type { Framework } from "../facts/wiring/framework";
import { goModule } from "./manifests";
import { servedBy } from "./net-http";

const method = { chained: "Methods", select: { from: 0 } };

export const mux: Framework = {
  name: "gorilla/mux",
  languages: ["go"],
  imports: ["github.com/gorilla/mux"],
  sign: "\\)\\.\\s*(Methods|Subrouter)\\(",
  manifest: goModule("github.com/gorilla/mux"),
  routers: "\\bmux\\.Router$|^r$|(^r|[a-z]R|^R|[sS]ubr)outer$",
  rules: [
    { is: "router", call: "NewRouter", receiver: "^mux$" },
    // A route can be built in steps, and each step narrows the one before it.
    { is: "router", call: "Path PathPrefix", arguments: 1, prefix: 0 },
    { is: "router", call: "Methods", arguments: 1, method: { from: 0 } },
    { is: "router", call: "Subrouter NewRoute" },
    { is: "configure", call: "Host Schemes Headers Queries Name StrictSlash", arguments: 1 },
    { is: "configure", call: "Use", middleware: { from: 0 } },
    { is: "route", call: "Handle HandleFunc", arguments: 2, method, path: 0, handler: servedBy(1) },
    { is: "route", call: "Handler HandlerFunc", receiver: "\\)$", arguments: 1, method, handler: servedBy(0) },
  ],
};
