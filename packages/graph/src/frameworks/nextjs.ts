import type { Framework, Selector } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

/** A file's route is its path below the router's folder, without its groups, its slots and its own conventional name. */
const pathBelow = (folder: string, names: string): Selector => ({
  replace: `^(.*?/)??${folder}(?=/)|/\\([^/]*\\)|/@[^/]*|(/(${names}))?\\.\\w+$`,
  with: "",
  of: "@file",
});

const handler: Selector = { member: "default", of: "@module" };
const inPages = { is: "route", declaration: "^@file$", path: pathBelow("pages", "index"), handler } as const;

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
  files: "(^|/)(app/(.*/)?(route|page)|pages/(?!_|.*\\.(test|spec|d)\\.).*)\\.[jt]sx?$",
  sign: "\\bexport\\b",
  manifest: npmPackage("next"),
  rules: [
    // As in `export { handler as GET }`.
    { ...byMethod, bearerKind: "alias", handler: { member: { named: "@name" }, of: "@module" } },
    byMethod,
    { ...inPages, file: "(^|/)app/(.*/)?page\\.", method: { text: "GET" }, path: pathBelow("app", "page") },
    { ...inPages, file: "(^|/)pages/api/" },
    { ...inPages, file: "(^|/)pages/", method: { text: "GET" } },
  ],
};
