import type { Framework } from "../facts/wiring/framework";

const verbs = "get post put patch delete head";
const fromWeb = { receiver: "^$|\\bweb$", on: [] };

export const actix: Framework = {
  name: "Actix",
  languages: ["rust"],
  imports: ["actix_web"],
  routers: "\\b(ServiceConfig|Scope)$",
  rules: [
    { is: "router", call: "new", receiver: "\\bApp$", on: [] },
    { is: "router", call: "scope resource", ...fromWeb, prefix: 0 },
    // In `web::get().to(list)`, the first call gives the method and the second the handler.
    { is: "router", call: `${verbs} route`, ...fromWeb, unless: 0, method: "@name" },
    { is: "router", call: "method", ...fromWeb, arguments: 1, method: 0 },
    { is: "route", call: verbs, receiver: "\\bresource\\(", arguments: 1, method: "@name", handler: 0 },
    { is: "mount", call: "route", arguments: 2, prefix: 0, child: 1 },
    { is: "mount", call: "route service configure", arguments: 1, child: 0 },
    // With a prefix, even an empty one, middleware also covers the routes that are written above it.
    { is: "configure", call: "wrap", prefix: { text: "" }, middleware: 0 },
    { is: "configure", call: "app_data guard name wrap_fn default_service", arguments: 1 },
    { is: "route", call: "to", arguments: 1, handler: 0 },
    { is: "route", annotation: `${verbs} options`, on: "@bearer", method: "@name", path: 0 },
    { is: "route", annotation: "route", on: "@bearer", method: { from: 1 }, path: 0 },
    ...verbs.split(" ").map(
      (verb) =>
        ({
          is: "request",
          call: "uri",
          receiver: `TestRequest::${verb}\\(`,
          method: { text: verb },
          url: 0,
        }) as const,
    ),
  ],
};
