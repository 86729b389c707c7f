import type { Framework } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

const verbs = "get post put patch delete options all";
const earlierPath = { earlier: verbs, select: { if: 0, matches: "^/", use: 0 } };

export const hono: Framework = {
  name: "Hono",
  languages: ["js"],
  imports: ["hono", "@hono/zod-openapi"],
  sign: "\\b(app|api|\\w*[rR]outer|\\w*[rR]outes?)\\s*\\.(get|post|put|patch|delete|all|on|route|openapi)\\(",
  manifest: npmPackage("hono"),
  routers: "^app$|Hono",
  rules: [
    { is: "router", call: "Hono OpenAPIHono" },
    { is: "router", call: "createApp", receiver: "[fF]actory$" },
    { is: "router", call: "basePath", prefix: 0 },
    { is: "mount", call: "route", arguments: 2, prefix: 0, child: 1 },
    { is: "configure", call: "use", argumentText: "^[\"'`]", under: 0, middleware: { from: 1 } },
    { is: "configure", call: "use", middleware: { from: 0 } },
    // A call that names no path has that of the call before it.
    {
      is: "route",
      call: verbs,
      argumentText: "^(async|\\(|\\w+(\\(| =>|$))",
      when: earlierPath,
      method: "@name",
      path: earlierPath,
      handler: -1,
      middleware: { from: 0, to: -1 },
    },
    { is: "route", call: verbs, arguments: 2, method: "@name", path: 0, handler: -1, middleware: { from: 1, to: -1 } },
    { is: "route", call: "on", arguments: 3, method: 0, path: 1, handler: -1, middleware: { from: 2, to: -1 } },
    // `createRoute({ method, path })` describes a route, with `{id}` for a parameter.
    {
      is: "route",
      call: "openapi",
      arguments: 2,
      method: { member: "method", of: 0 },
      path: { member: "path", of: 0 },
      handler: 1,
    },
  ],
};
