/**
 * What a block adds to a Rails route depends on the blocks inside it, so the blocks around a route are written out as
 * one text, which is then rewritten. In `resources :users do member do get :ban end end`, the path starts as
 * `<resources users><member >/ban` and ends as `/users/:id/ban`.
 */
import type { Framework, ResourceAction, Selector } from "../facts/wiring/framework";
import { namedRoute } from "../facts/wiring/wire";
import { captured, rewritten, singular, text } from "./texts";

const verbs = "get post put patch delete options";
/** A concern is a router of its own, which the resources that name it mount. So is a file that `draw` loads. */
const on: Selector = [
  { routerNamed: { enclosing: "concern", select: 0, separator: "" } },
  { if: "@file", matches: "config/routes/", use: { file: "@file" } },
  "@root",
];
const inRoutes = { file: "(^|/)config/routes(\\.rb$|/)", receiver: "^$", on };

/** Each block around the route as `<name detail>`. */
const blocks = (names: string, ...details: Selector[]): Selector => ({
  enclosing: names,
  select: { join: [text("<"), "@name", text(" "), ...details, text(">")] },
  separator: "",
});

/** A call as a block: its options `shallow` and `param`, and then its name and path. */
const blockAs = (name: Selector, detail: Selector = ["path", 0]): Selector => ({
  join: [
    { if: "@arguments", matches: "\\bshallow(:| =>) true", use: text("<shallow >") },
    { if: "param", use: { join: [text("<param "), "param", text(">")] } },
    text("<"),
    name,
    text(" "),
    detail,
    text(">"),
  ],
});

const nesting = "namespace scope shallow resources resource member collection";
/** A shallow resource's items are reached without its parents. */
const withoutShallowParents: [string, string][] = [
  ["^(.*)<shallow >", "<shallow >$1"],
  ["(?<=^<shallow >.*)(<param \\w+>)?<resources [^>]*>(?=.*<resources [^>]*>.*<(resources|member) )", ""],
];

const pathOf = (...own: Selector[]): Selector =>
  rewritten(
    {
      join: [
        {
          enclosing: nesting,
          select: blockAs("@name"),
          separator: "",
        },
        ...own,
      ],
    },
    ...withoutShallowParents,
    ["<resources ([^>]*)><collection >", "/$1"],
    ["<param (\\w+)><resources ([^>]*)><member >", "/$2/:$1"],
    ["<resources ([^>]*)><member >", "/$1/:id"],
    ["<param (\\w+)>(<resources [^>]*>)|(<resources [^>]*>)", "$2$3_$1;"],
    ["(?<=>)_;", "_id;"],
    ["<resources ([^>]*?)(\\w+)ies>(\\w+);", "/$1$2ies/:$2y$3"],
    ["<resources ([^>]*?)(\\w+(?:ss|x|ch|sh))es>(\\w+);", "/$1$2es/:$2$3"],
    ["<resources ([^>]*?)(\\w+?)(s?)>(\\w+);", "/$1$2$3/:$2$4"],
    ["<param \\w+>|\\(\\.:format\\)", ""],
    ["<\\w* ([^>]*)>", "/$1"],
    // `(/:page)` is an optional segment.
    ["\\(/?(:\\w+)\\)", "/$1?"],
    ["/+", "/"],
    ["(.)/$", "$1"],
  );

/** A longer optional part, such as `(/page/:page)`, gives one route without it and one with it. */
function pathsOf(own: Selector): Selector {
  const path = pathOf({ join: [text("<"), "on", text(" >/")] }, own);
  const both = { all: [rewritten(path, ["\\(.*\\)", ""]), rewritten(path, ["[()]", ""])] };
  return [{ if: own, matches: "\\(", use: both }, path];
}

/** For a route's name, a block is written with its own name, and a plural one also with its singular. */
const ownName: Selector = ["as", { if: "@name", matches: "^(?!scope)", use: 0 }];
const namedBlock = blockAs("@name", { join: [ownName, text("|"), singular(ownName)] });

/** The name in a helper such as `ban_admin_user_path`. The action of a member or a collection comes first. */
const nameOf = (...own: Selector[]): Selector =>
  rewritten(
    { join: [{ enclosing: nesting, select: namedBlock, separator: "" }, ...own] },
    ...withoutShallowParents,
    ["^(.*<(?:member|collection) [^>]*>)(?:< >)?(.*)", "$2_$1"],
    ["<resources ([^|>]*)[^>]*><collection [^>]*>", "$1"],
    ["<resources [^|>]*\\|([^>]*)>", "$1_"],
    ["<(?:namespace|scope|resource) ([^|>]*)[^>]*>", "$1_"],
    ["<[^>]*>", ""],
    ["[\\W_]+", "_"],
    ["^_|_$", ""],
  );

const modules = rewritten(
  blocks("namespace scope resources resource", 0, text("|"), "module"),
  ["<namespace ([^|]*)\\|>|<[^|]*\\|([^>]+)>", "$1$2/"],
  ["<[^>]*>", ""],
);
const controllerNamed = (name: Selector): Selector => ({
  classNamed: { join: [modules, "module", text("/"), name, text("_controller")] },
});

const plural = (name: Selector) =>
  rewritten(name, ["(ss|x|ch|sh)$", "$1es"], ["([^aeiou])y$", "$1ies"], ["([^s])$", "$1s"]);

/** The controller of the innermost resource. That of a singular resource has a plural name. */
const enclosingController = rewritten(
  {
    join: [
      blocks("resources resource controller scope", ["controller", { if: "@name", matches: "^(?!scope)", use: 0 }]),
    ],
  },
  ["<scope >", ""],
  ["<resource ([^>]*[^s>])>", "<resource $1s>"],
  [".* |>", ""],
);

/** Rails takes `users#show` from `to:`, or else puts it together from the path and the blocks around it. */
function handlerOf(written: Selector): Selector {
  const action: Selector = { if: written, matches: "^\\w+$", use: written };
  const implied = rewritten(
    { join: [["controller", enclosingController], text("#"), ["action", action, 0]] },
    ["^#/?(.+)/", "$1#"],
    ["#/", "#"],
  );
  const target: Selector = [{ if: action, use: implied }, written, implied];
  return {
    member: { named: rewritten(target, [".*#", ""]) },
    of: controllerNamed(rewritten(target, ["#.*", ""])),
  };
}

const onList = { path: "", name: "[list]" };
const onItem = { path: "", name: "[item]", isOnItem: true };
const actions: ResourceAction[] = [
  { action: "create", method: "POST", ...onList },
  { action: "new", method: "GET", path: "new", name: "new_[item]" },
  { action: "show", method: "GET", ...onItem },
  { action: "edit", method: "GET", ...onItem, path: "edit", name: "edit_[item]" },
  { action: "update", method: "PATCH", ...onItem },
  { action: "update", method: "PUT", ...onItem },
  { action: "destroy", method: "DELETE", ...onItem },
];

const resource = { ...inRoutes, is: "route", eachArgument: true, only: "only", except: "except" } as const;
const single = { ...inRoutes, is: "route", call: `${verbs} match`, method: ["via", "@name"] } as const;

const singleName = (path: Selector) => nameOf({ join: [text("<"), "on", text(" >")] }, ["as", path]);
const inTests = { call: verbs, file: "(^|/)(test|spec)/", receiver: "^$" };

const filter = {
  is: "describe",
  receiver: "^$",
  argumentText: "^:",
  on: "@class",
  only: "only",
  except: "except",
} as const;

export const rails: Framework = {
  name: "Rails",
  languages: ["ruby"],
  sign: "routes\\.draw|^\\s*(resources?|namespace|scope|root|get|post|put|patch|delete|match|\\w+_action)[ (]+([:\"']|\\w+_(path|url)\\b)",
  rules: [
    {
      ...resource,
      call: "resources",
      handler: controllerNamed(["controller", 0]),
      path: pathOf(blockAs("@name"), text("<collection >")),
      itemPath: pathOf(blockAs("@name"), text("<member >")),
      tokens: { "[list]": nameOf(namedBlock, text("<collection >")), "[item]": nameOf(namedBlock, text("<member >")) },
      actions: [{ action: "index", method: "GET", ...onList }, ...actions],
    },
    {
      ...resource,
      call: "resource",
      handler: controllerNamed(["controller", plural(0)]),
      path: pathOf(blockAs("@name")),
      tokens: { "[list]": nameOf(namedBlock), "[item]": nameOf(namedBlock) },
      actions,
    },
    {
      ...inRoutes,
      is: "mount",
      call: "draw",
      prefix: pathOf(),
      child: { file: { join: [text("routes/"), 0, text(".rb")] } },
    },
    { ...inRoutes, is: "router", call: "concern", on: [], key: 0 },
    { ...inRoutes, is: "mount", call: "concerns", prefix: pathOf(), child: { routerNamed: { from: 0 } } },
    {
      ...inRoutes,
      is: "mount",
      call: "resources resource",
      when: "concerns",
      eachArgument: true,
      prefix: pathOf(blockAs("@name")),
      child: { routerNamed: "concerns" },
    },
    { ...filter, call: "before_action prepend_before_action around_action", middleware: { from: 0 } },
    { ...filter, call: "skip_before_action skip_around_action", without: { from: 0 } },
    {
      ...inRoutes,
      is: "route",
      call: "root",
      method: text("GET"),
      path: pathOf(),
      key: nameOf(["as", text("root")]),
      handler: handlerOf(["to", 0]),
    },
    { ...single, when: 0, path: pathsOf(0), key: singleName(0), handler: handlerOf("to") },
    { ...single, path: pathsOf("@key"), key: singleName("@key"), handler: handlerOf("@value") },
    { ...inTests, is: "request", argumentText: "^[\"']/", method: "@name", url: 0 },
    {
      ...inTests,
      is: "request",
      argumentText: "^\\w+_(path|url)\\b",
      method: "@name",
      url: { join: [text(namedRoute), captured("@arguments", "^(\\w+)_(?:path|url)")] },
    },
    // The test of a controller names an action, and is named after the controller.
    {
      ...inTests,
      is: "run",
      argumentText: "^:",
      handler: {
        member: { named: 0 },
        of: { classNamed: captured("@file", "controllers/(.*_controller)_(?:spec|test)") },
      },
    },
  ],
};
