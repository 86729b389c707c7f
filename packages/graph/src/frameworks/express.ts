import type { Framework } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

/** A route with its handler written in place, on a router of any name. */
export const inlineRoute =
  "\\w\\.(get|post|put|patch|delete)\\(\\s*[\"'`]/[^\"'`]*.,\\s*(async|function|\\([^()]*\\) *=>)";

const verbs = "get post put patch delete head options all";

export const express: Framework = {
  name: "Express",
  languages: ["js"],
  imports: ["express", "express-promise-router"],
  sign: `\\b(app|\\w*[rR]outer|\\w*[rR]outes)\\s*\\.(get|post|put|patch|delete|all|use|route)\\(|${inlineRoute}`,
  manifest: npmPackage("express"),
  routers: "^(app|server)$|[rR]outer$|[rR]outes$|\\b(Express|Application)$",
  rules: [
    { is: "router", call: "express Router" },
    { is: "router", call: "route", prefix: 0, arguments: 1 },
    {
      is: "route",
      call: verbs,
      receiver: "\\.route\\([^]*\\)$",
      method: "@name",
      handler: -1,
      middleware: { from: 0, to: -1 },
    },
    { is: "route", call: verbs, arguments: 2, method: "@name", path: 0, handler: -1, middleware: { from: 1, to: -1 } },
    { is: "mount", call: "use", prefix: 0, child: { from: 0 }, middleware: { from: 0, to: -1 } },
    { is: "configure", call: "use", argumentText: "^[\"'`]/", arguments: 2, unless: 2, under: 0, middleware: 1 },
    { is: "configure", call: "use", unless: 1, middleware: 0 },
  ],
};
