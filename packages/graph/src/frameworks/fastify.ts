import type { Framework, Selector } from "../facts/wiring/framework";
import { inlineRoute } from "./express";
import { npmPackage } from "./manifests";

const hooks: Selector = { all: ["onRequest", "preValidation", "preHandler"] };

/** `@fastify/autoload` registers each file of a folder as a plugin. */
const autoload = {
  is: "mount",
  call: "register",
  when: "dir",
  folder: [{ argument: { from: 0 }, of: "dir" }, "dir"],
  prefix: { member: "prefix", of: "options" },
} as const;

export const fastify: Framework = {
  name: "Fastify",
  languages: ["js"],
  imports: ["fastify", "fastify-plugin"],
  sign: `\\b(fastify|app|server|instance)\\s*\\.(get|post|put|patch|delete|all|route|register)\\s*[<(]|${inlineRoute}`,
  proof: "\\bfastify\\s*\\.(get|post|put|patch|delete|all|route|register)\\s*[<(]",
  manifest: npmPackage("fastify"),
  routers: "^(fastify|app|server|instance)$|FastifyInstance",
  rules: [
    { is: "router", call: "fastify Fastify" },
    { ...autoload, argumentText: "dirNameRoutePrefix: *false" },
    { ...autoload, addsFolders: true },
    {
      is: "mount",
      call: "register",
      argumentText: "^import\\(",
      child: { member: "default", of: { module: { argument: 0, of: 0 } } },
      prefix: "prefix",
    },
    { is: "mount", call: "register", child: 0, prefix: "prefix" },
    { is: "configure", call: "addHook", middleware: 1 },
    { is: "configure", call: "withTypeProvider" },
    {
      is: "route",
      call: "get post put patch delete head options all",
      arguments: 2,
      method: "@name",
      path: 0,
      handler: ["handler", -1],
      middleware: hooks,
    },
    {
      is: "route",
      call: "route",
      when: "method",
      method: "method",
      path: ["url", "path"],
      handler: "handler",
      middleware: hooks,
    },
    // The autoloader mounts a file's plugin under the prefix that the file exports.
    { is: "configure", declaration: "^autoPrefix$", on: { member: "default", of: "@module" }, prefix: "@bearer" },
  ],
};
