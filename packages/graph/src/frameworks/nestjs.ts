import type { Framework, Selector } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

/** By default a version is a prefix, such as `v1`. The neutral version has none. */
const version: Selector = { replace: "^(\\d.*)$|^\\D.*", with: "$1", of: "version" };

export const nestjs: Framework = {
  name: "NestJS",
  languages: ["js"],
  imports: ["@nestjs/common", "@nestjs/core"],
  sign: "@Controller\\(|\\.setGlobalPrefix\\(",
  manifest: npmPackage("@nestjs/core", "@nestjs/common"),
  rules: [
    { is: "configure", call: "setGlobalPrefix", on: "@root", prefix: 0, except: "exclude" },
    { is: "configure", call: "useGlobalGuards useGlobalInterceptors", on: "@root", middleware: { from: 0 } },
    {
      is: "configure",
      annotation: "Controller",
      when: "version",
      prefix: { join: [{ replace: "^(?=.)", with: "v", of: version }, { text: "/" }, "path"] },
    },
    { is: "configure", annotation: "Controller", prefix: ["path", 0] },
    { is: "configure", annotation: "UseGuards UseInterceptors", middleware: { from: 0 } },
    { is: "route", annotation: "Get Post Put Patch Delete Head Options All", method: "@name", path: 0 },
    { is: "route", annotation: "Sse", method: { text: "GET" }, path: 0 },
  ],
};
