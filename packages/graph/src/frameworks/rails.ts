/**
 * What a block adds to a Rails route depends on the blocks inside it, so the blocks around a route are written out as
 * one text, which is then rewritten. In `resources :users do member do get :ban end end`, the path starts as
 * `<resources users><member >/ban` and ends as `/users/:id/ban`.
 */
import type { Framework, ResourceAction, Rule, Selector } from "../facts/wiring/framework";
import { rewritten, text } from "./texts";

const languages = ["ruby"];
const manifest = {
  file: "(^|/)(Gemfile|[^/]*\\.gemspec)$",
  text: "[\"'](rails|railties|active(record|job)|sidekiq)[\"']",
};
const verbs = "get post put patch delete options";
/** A concern is a router of its own, which the resources that name it mount. */
const on: Selector = [{ routerNamed: { enclosing: "concern", select: 0, separator: "" } }, "@root"];
const inRoutes = { file: "(^|/)config/routes(\\.rb$|/)", receiver: "^$", on };

/** Each block around the route as `<name detail>`. */
const blocks = (names: string, ...details: Selector[]): Selector => ({
  enclosing: names,
  select: { join: [text("<"), "@name", text(" "), ...details, text(">")] },
  separator: "",
});

/** A call as a block: its options `shallow` and `param`, and then its name and path. */
const blockAs = (name: Selector): Selector => ({
  join: [
    { if: "@arguments", matches: "\\bshallow(:| =>) true", use: text("<shallow >") },
    { if: "param", use: { join: [text("<param "), "param", text(">")] } },
    text("<"),
    name,
    text(" "),
    ["path", 0],
    text(">"),
  ],
});

const pathOf = (...own: Selector[]): Selector =>
  rewritten(
    {
      join: [
        {
          enclosing: "namespace scope shallow resources resource member collection",
          select: blockAs("@name"),
          separator: "",
        },
        ...own,
      ],
    },
    // A shallow resource's items are reached without its parents.
    ["^(.*)<shallow >", "<shallow >$1"],
    ["(?<=^<shallow >.*)(<param \\w+>)?<resources [^>]*>(?=.*<resources [^>]*>.*<(resources|member) )", ""],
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
  { join: [blocks("resources resource controller", ["controller", 0])] },
  ["<resource ([^>]*[^s>])>", "<resource $1s>"],
  [".* |>", ""],
);

/** Rails takes `users#show` from `to:`, or else puts it together from the path and the blocks around it. */
function handlerOf(target: Selector): Selector {
  const implied = rewritten(
    { join: [["controller", enclosingController], text("#"), ["action", 0]] },
    ["^#/?(.+)/", "$1#"],
    ["#/", "#"],
  );
  return {
    member: { named: rewritten([target, implied], [".*#", ""]) },
    of: controllerNamed(rewritten([target, implied], ["#.*", ""])),
  };
}

const actions: ResourceAction[] = [
  { action: "create", method: "POST", path: "" },
  { action: "new", method: "GET", path: "new" },
  { action: "show", method: "GET", path: "", isOnItem: true },
  { action: "edit", method: "GET", path: "edit", isOnItem: true },
  { action: "update", method: "PATCH", path: "", isOnItem: true },
  { action: "update", method: "PUT", path: "", isOnItem: true },
  { action: "destroy", method: "DELETE", path: "", isOnItem: true },
];

const resource = { ...inRoutes, is: "route", eachArgument: true, only: "only", except: "except" } as const;
const single = { ...inRoutes, is: "route", call: `${verbs} match`, method: ["via", "@name"] } as const;

const filter = {
  is: "describe",
  receiver: "^$",
  argumentText: "^:",
  on: "@class",
  only: "only",
  except: "except",
} as const;

const routes: Framework = {
  name: "Rails",
  languages,
  sign: "routes\\.draw|^\\s*(resources?|namespace|scope|root|get|post|put|patch|delete|match|\\w+_action)[ (]+[:\"']",
  rules: [
    {
      ...resource,
      call: "resources",
      handler: controllerNamed(["controller", 0]),
      path: pathOf(blockAs("@name"), text("<collection >")),
      itemPath: pathOf(blockAs("@name"), text("<member >")),
      actions: [{ action: "index", method: "GET", path: "" }, ...actions],
    },
    {
      ...resource,
      call: "resource",
      handler: controllerNamed(["controller", plural(0)]),
      path: pathOf(blockAs("@name")),
      actions,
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
      handler: handlerOf(["to", 0]),
    },
    { ...single, when: 0, path: pathsOf(0), handler: handlerOf("to") },
    { ...single, path: pathsOf("@key"), handler: handlerOf("@value") },
    {
      is: "request",
      call: verbs,
      file: "(^|/)(test|spec)/",
      receiver: "^$",
      argumentText: "^[\"']/",
      method: "@name",
      url: 0,
    },
  ],
};

const queueing = "perform_later perform_now perform_async perform_in perform_at perform_inline";
const perform: Selector = { member: "perform", of: "@receiver" };

const jobs: Framework = {
  name: "Rails job",
  languages,
  sign: "\\.perform_(later|now|async|in|at|inline)\\b|def perform\\b",
  manifest,
  rules: [
    { is: "listen", declaration: "^perform$", inClass: "Job|Worker", kind: "job", key: "@class" },
    { is: "run", call: queueing, handler: perform },
    { is: "run", call: "set", when: { chained: queueing, select: "@name" }, handler: perform },
  ],
};

/** The callbacks of one event in a record's life, and the methods that bring it about. */
function callbacks(event: string, causes: string, more: string): Framework {
  const channel = `${event} callback`;
  const listen = {
    is: "listen",
    call: `before_${event} around_${event} after_${event} ${more}`,
    kind: "listener",
    channel,
    key: "@class",
    title: { all: ["@name", text("of"), "@className"] },
    eachArgument: true,
  } as const;
  const rules: Rule[] = [
    { ...listen, receiver: "^$", argumentText: "^:", handler: { member: { named: 0 }, of: "@class" } },
    { is: "send", call: causes, receiver: "^(?!self$)[@\\w:]+$", channel, key: "@receiver" },
  ];
  const sign = `\\b(before|around|after)_(${event}|validation|commit)|\\.(${causes.replaceAll(" ", "|")})\\b`;
  return { name: "Rails", languages, sign, manifest, rules };
}

export const rails = [
  routes,
  jobs,
  callbacks("save", "save save! create create! update update!", "before_validation after_validation after_save_commit"),
  callbacks("create", "save save! create create!", "after_create_commit"),
  callbacks("update", "save save! update update!", "after_update_commit"),
  callbacks("destroy", "destroy destroy!", "after_destroy_commit"),
];
