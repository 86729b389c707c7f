/**
 * What a block adds to a Rails route depends on the blocks inside it, so the blocks around a route are written out as
 * one text, which is then rewritten. In `resources :users do member do get :ban end end`, the path starts as
 * `<resources users><member >/ban` and ends as `/users/:id/ban`.
 */
import type { Framework, ResourceAction, Rule, Selector } from "../facts/wiring/framework";

const languages = ["ruby"];
const manifest = {
  file: "(^|/)(Gemfile|[^/]*\\.gemspec)$",
  text: "[\"'](rails|railties|active(record|job)|sidekiq)[\"']",
};
const verbs = "get post put patch delete options";
const inRoutes = { file: "(^|/)config/routes(\\.rb$|/)", receiver: "^$", on: "@root" };

const text = (value: string): Selector => ({ text: value });
const rewritten = (start: Selector, ...steps: [pattern: string, replacement: string][]): Selector =>
  steps.reduce<Selector>((of, [replace, replacement]) => ({ replace, with: replacement, of }), start);

/** Each block around the route as `<name detail>`. */
const blocks = (names: string, ...details: Selector[]): Selector => ({
  enclosing: names,
  select: { join: [text("<"), "@name", text(" "), ...details, text(">")] },
  separator: "",
});

const pathOf = (own: Selector): Selector =>
  rewritten(
    {
      join: [
        blocks("namespace scope resources resource member collection", ["path", 0]),
        { join: [text("<"), "on", text(" >/")] },
        own,
      ],
    },
    ["<resources ([^>]*)><collection >", "/$1"],
    ["<resources ([^>]*)><member >", "/$1/:id"],
    ["<resources ([^>]*?)(\\w+)ies>", "/$1$2ies/:$2y_id"],
    ["<resources ([^>]*?)(\\w+?)(s?)>", "/$1$2$3/:$2_id"],
    ["<\\w* ([^>]*)>", "/$1"],
    ["\\(\\.:format\\)", ""],
    // `(/:page)` is an optional segment.
    ["\\(/?(:\\w+)\\)", "/$1?"],
    ["/+", "/"],
    ["(.)/$", "$1"],
  );

const modules = rewritten(
  blocks("namespace scope resources resource", 0, text("|"), "module"),
  ["<namespace ([^|]*)\\|>|<[^|]*\\|([^>]+)>", "$1$2/"],
  ["<[^>]*>", ""],
);
const controllerNamed = (name: Selector): Selector => ({
  classNamed: { join: [modules, "module", text("/"), name, text("_controller")] },
});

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

const actionsAt = (member: string): ResourceAction[] => [
  { action: "create", method: "POST", path: "" },
  { action: "new", method: "GET", path: "new" },
  { action: "show", method: "GET", path: member },
  { action: "edit", method: "GET", path: `${member}/edit` },
  { action: "update", method: "PATCH", path: member },
  { action: "update", method: "PUT", path: member },
  { action: "destroy", method: "DELETE", path: member },
];

const resource = { ...inRoutes, is: "route", path: pathOf(["path", 0]), only: "only", except: "except" } as const;
const single = { ...inRoutes, is: "route", call: `${verbs} match`, method: ["via", "@name"] } as const;

const routes: Framework = {
  name: "Rails",
  languages,
  sign: "routes\\.draw|^\\s*(resources?|namespace|scope|root|get|post|put|patch|delete|match)[ (]+[:\"']",
  rules: [
    {
      ...resource,
      call: "resources",
      handler: controllerNamed(["controller", 0]),
      actions: [{ action: "index", method: "GET", path: "" }, ...actionsAt(":id")],
    },
    {
      ...resource,
      call: "resource",
      handler: controllerNamed(["controller", rewritten(0, ["([^s])$", "$1s"])]),
      actions: actionsAt(""),
    },
    {
      ...inRoutes,
      is: "route",
      call: "root",
      method: text("GET"),
      path: pathOf(text("")),
      handler: handlerOf(["to", 0]),
    },
    { ...single, when: 0, path: pathOf(0), handler: handlerOf("to") },
    { ...single, path: pathOf("@key"), handler: handlerOf("@value") },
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
  } as const;
  const rules: Rule[] = [
    { ...listen, receiver: "^$", argumentText: "^:", handler: { member: { named: { from: 0 } }, of: "@class" } },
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
