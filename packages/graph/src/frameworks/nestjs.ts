import type { Framework, Selector } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";
import { rewritten, text } from "./texts";

/** A version is a prefix, such as `v1`. The neutral version has no value here, and so gives none. */
const versionIn = (written: Selector) => ({ "[version]": rewritten(written, ["^", "v"]) });
const action = {
  is: "route",
  path: 0,
  base: text("[versioning]"),
  tokens: { "[versioning]": text("[version]"), "[version]": [] },
} as const;

export const nestjs: Framework = {
  name: "NestJS",
  languages: ["js"],
  imports: ["@nestjs/common", "@nestjs/core"],
  sign: "@Controller\\(|\\.(setGlobalPrefix|enableVersioning)\\(",
  manifest: npmPackage("@nestjs/core", "@nestjs/common"),
  rules: [
    { is: "configure", call: "setGlobalPrefix", on: "@root", prefix: 0, except: "exclude" },
    { is: "configure", call: "useGlobalGuards useGlobalInterceptors", on: "@root", middleware: { from: 0 } },
    // A version that is sent in a header is no part of the path.
    {
      is: "configure",
      call: "enableVersioning",
      argumentText: "HEADER|MEDIA_TYPE|CUSTOM",
      on: "@root",
      tokens: { "[versioning]": text("") },
    },
    { is: "configure", call: "enableVersioning", on: "@root", tokens: versionIn("defaultVersion") },
    { is: "configure", annotation: "Controller", prefix: ["path", 0], serves: true, tokens: versionIn("version") },
    { is: "configure", annotation: "Version", tokens: versionIn(0) },
    // `RouterModule.register([{ path, module, children }])` gives a prefix to the controllers of each module.
    { is: "mount", annotation: "Module", when: "controllers", child: "controllers" },
    { is: "mount", object: "module children", when: "path", prefix: "path", child: { all: ["module", "children"] } },
    { is: "configure", annotation: "UseGuards UseInterceptors", middleware: { from: 0 } },
    { ...action, annotation: "Get Post Put Patch Delete Head Options Search All", method: "@name" },
    { ...action, annotation: "Sse", method: text("GET") },
  ],
};
