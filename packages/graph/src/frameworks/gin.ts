import type { Framework } from "../facts/wiring/framework";
import { goModule } from "./manifests";

export const gin: Framework = {
  name: "gin",
  languages: ["go"],
  imports: ["github.com/gin-gonic/gin"],
  sign: '\\.(GET|POST|PUT|PATCH|DELETE|Group)\\("',
  manifest: goModule("github.com/gin-gonic/gin"),
  routers: "\\bgin\\.(Engine|RouterGroup|IRouter|IRoutes)$|^(r|g|api|v\\d)$|([rR]outer|[eE]ngine|[gG]roup)$",
  rules: [
    { is: "router", call: "New Default", receiver: "^gin$" },
    { is: "router", call: "Group", arguments: 1, prefix: 0, middleware: { from: 1 } },
    { is: "configure", call: "Use", middleware: { from: 0 } },
    {
      is: "route",
      call: "GET POST PUT PATCH DELETE HEAD OPTIONS Any",
      arguments: 1,
      method: "@name",
      path: 0,
      handler: -1,
      middleware: { from: 1, to: -1 },
    },
    {
      is: "route",
      call: "Handle Match",
      arguments: 3,
      method: 0,
      path: 1,
      handler: -1,
      middleware: { from: 2, to: -1 },
    },
    { is: "route", call: "StaticFile StaticFileFS", arguments: 2, method: { text: "GET" }, path: 0 },
    {
      is: "route",
      call: "Static StaticFS",
      arguments: 2,
      method: { text: "GET" },
      path: { join: [0, { text: "/*filepath" }] },
    },
  ],
};
