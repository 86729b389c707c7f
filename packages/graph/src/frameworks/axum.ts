import type { Framework } from "../facts/wiring/framework";
import { rustCrate } from "./manifests";

const verbs = "get post put patch delete head options trace any";
const methodRouter = `^(\\w+::)*(${verbs.replaceAll(" ", "|")})\\(`;

/** In `.route("/notes", get(list).post(add))`, `get` and `post` are the routes, and `route` mounts them. */
export const axum: Framework = {
  name: "axum",
  languages: ["rust"],
  imports: ["axum"],
  sign: "\\bRouter::new\\(",
  manifest: rustCrate("axum"),
  routers: `\\bRouter\\b|routing$|${methodRouter}`,
  rules: [
    { is: "router", call: "new", receiver: "\\bRouter(::<.*>)?$", on: [] },
    { is: "mount", call: "route nest", arguments: 2, prefix: 0, child: 1 },
    { is: "mount", call: "merge", arguments: 1, child: 0 },
    // A layer wraps only what was added before it, so the router so far is mounted on a new one.
    { is: "mount", call: "layer route_layer", on: [], child: "@receiver", middleware: 0 },
    { is: "configure", call: "with_state fallback fallback_service nest_service route_service" },
    { is: "route", call: verbs, receiver: `^$|routing$|${methodRouter}`, arguments: 1, method: "@name", handler: 0 },
    { is: "route", call: "on", receiver: `^$|routing$|${methodRouter}`, arguments: 2, method: 0, handler: 1 },
    { is: "request", call: "get post put patch delete", receiver: "^Request$", method: "@name", url: 0 },
    {
      is: "request",
      call: "uri",
      receiver: "\\bRequest::builder\\(",
      on: "@root",
      method: [
        { earlier: "method", select: 0 },
        { chained: "method", select: 0 },
      ],
      url: 0,
    },
  ],
};
