import type { Framework, Selector } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";
import { rewritten } from "./texts";

/** Matches what stands before the router's folder. An application of a monorepo may itself be named `app`. */
const before = (folder: string) => `^(.*?/)??(?<!^(?:apps|packages)/)(?!app/src/${folder}/)(?:src/)?${folder}(?=/)`;

/** Only the folder at the top of an application holds routes, and not `components/pages`. */
const atTop = (folder: string): Selector => ({
  all: ["package.json", "next.config.js", "next.config.mjs", "next.config.ts"].map((name) => ({
    file: rewritten("@file", [`${before(folder)}.*`, `$1${name}`]),
  })),
});

/** A file's route is its path below the router's folder, without its groups, its slots and its own conventional name. */
const pathBelow = (folder: string, names: string): Selector => ({
  replace: `${before(folder)}|/\\([^/]*\\)|/@[^/]*|(/(${names}))?\\.\\w+$`,
  with: "",
  of: "@file",
});

const handler: Selector = { member: "default", of: "@module" };
const inPages = {
  is: "route",
  declaration: "^@file$",
  path: pathBelow("pages", "index"),
  requires: atTop("pages"),
  handler,
} as const;

const byMethod = {
  is: "route",
  file: "(^|/)app/(.*/)?route\\.",
  declaration: "^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$",
  method: "@name",
  path: pathBelow("app", "route"),
} as const;

export const nextjs: Framework = {
  name: "Next.js",
  languages: ["js"],
  // A folder whose name starts with an underscore is private.
  files: "(^|/)(app/(?!(.*/)?_)(.*/)?(route|page)|pages/(?!_|.*\\.(test|spec|d)\\.).*)\\.[jt]sx?$",
  sign: "\\bexport\\b",
  manifest: npmPackage("next"),
  rules: [
    // As in `export { handler as GET }`.
    { ...byMethod, bearerKind: "alias", handler: { member: { named: "@name" }, of: "@module" } },
    byMethod,
    {
      ...inPages,
      file: "(^|/)app/(.*/)?page\\.",
      method: { text: "GET" },
      path: pathBelow("app", "page"),
      requires: atTop("app"),
    },
    { ...inPages, file: "(^|/)pages/api/" },
    { ...inPages, file: "(^|/)pages/", method: { text: "GET" } },
  ],
};
