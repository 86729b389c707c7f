import type { Framework } from "../facts/wiring/framework";
import { goModule } from "./manifests";

export const echo: Framework = {
  name: "Echo",
  languages: ["go"],
  imports: ["github.com/labstack/echo"],
  sign: '\\.(GET|POST|PUT|PATCH|DELETE|Group)\\("',
  manifest: goModule("github.com/labstack/echo"),
  routers: "\\becho\\.(Echo|Group)$|^(e|g|api|v\\d)$|([rR]outer|[eE]cho|[gG]roup)$",
  rules: [
    { is: "router", call: "New", receiver: "^echo$" },
    { is: "router", call: "Group", arguments: 1, prefix: 0, middleware: { from: 1 } },
    { is: "configure", call: "Use Pre", middleware: { from: 0 } },
    {
      is: "route",
      call: "GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE Any",
      arguments: 2,
      method: "@name",
      path: 0,
      handler: 1,
      middleware: { from: 2 },
    },
    { is: "route", call: "Add Match", arguments: 3, method: 0, path: 1, handler: 2, middleware: { from: 3 } },
    { is: "route", call: "File FileFS", arguments: 2, method: { text: "GET" }, path: 0 },
  ],
};
