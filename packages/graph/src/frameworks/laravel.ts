import type { Framework, ResourceAction, Rule, Selector } from "../facts/wiring/framework";
import { rewritten, text } from "./texts";

const languages = ["php"];
const manifest = { file: "(^|/)composer\\.json$", text: '"(laravel/(lumen-)?framework|illuminate/\\w+)"' };
const verbs = "get post put patch delete options any";
const middleware: Selector = { chained: "middleware", select: { from: 0 } };

const itemActions: ResourceAction[] = [
  { action: "show", method: "GET", path: "", isOnItem: true },
  { action: "update", method: "PUT", path: "", isOnItem: true },
  { action: "update", method: "PATCH", path: "", isOnItem: true },
];
const apiActions: ResourceAction[] = [
  { action: "index", method: "GET", path: "" },
  { action: "store", method: "POST", path: "" },
  ...itemActions,
  { action: "destroy", method: "DELETE", path: "", isOnItem: true },
];
const edit: ResourceAction = { action: "edit", method: "GET", path: "edit", isOnItem: true };

/** `photos.comments` is nested, as `photos/{photo}/comments`. */
const nested = (name: Selector) =>
  rewritten(
    name,
    ["(?<![\\w-])([\\w-]+)ies\\.", "$1ies/{$1y}/"],
    ["(?<![\\w-])([\\w-]+?)(s?)\\.", "$1$2/{$1}/"],
    ["/$", ""],
  );
/** The items of a shallow resource are reached without its parents. */
const itemName: Selector = [{ if: { chained: "shallow", select: "@name" }, use: rewritten(0, ["[^/]*\\.", ""]) }, 0];

/** PHP's methods ignore case, and are looked up in lower case. */
const named: Selector = { replace: "^(.*@)?", with: "\\L", of: -1 };

/** The ways to write a route's handler, by the text of its arguments. */
const handlers: { argumentText?: string; handler: Selector }[] = [
  { argumentText: ", (static )?(function|fn)\\b", handler: -1 },
  { argumentText: "::class\\s*,", handler: { member: { named }, of: -1 } },
  { argumentText: "::class$", handler: { member: "__invoke", of: -1 } },
  { argumentText: "\\w@\\w", handler: { member: { named }, of: { classNamed: { replace: "@.*", with: "", of: -1 } } } },
  { handler: { member: { named }, of: { enclosing: "controller", select: 0, separator: "" } } },
];

/** The rules for calls that start in one way. */
function routing(start: { receiver: string; on: Selector }): Rule[] {
  // What a handler registers while it runs is not among the application's routes.
  const unless: Selector = { enclosing: `${verbs} match`, select: "@name", separator: "" };
  const without: Selector = { chained: "withoutMiddleware", select: { from: 0 } };
  const route = { ...start, is: "route", middleware, without, unless } as const;
  const singleton = {
    ...route,
    path: nested(0),
    handler: { all: [{ classNamed: 1 }, 1] },
    only: ["only", { chained: "only", select: { from: 0 } }],
    except: ["except", { chained: "except", select: { from: 0 } }],
  };
  const resource = { ...singleton, itemPath: nested({ join: [itemName, text(".")] }) };
  return [
    { ...start, is: "router", call: "prefix", prefix: 0 },
    { ...start, is: "router", call: "middleware", middleware: { from: 0 } },
    { ...start, is: "router", call: "withoutMiddleware", without: { from: 0 } },
    { ...start, is: "router", call: "name as domain controller namespace where scopeBindings" },
    {
      ...start,
      is: "mount",
      call: "group",
      child: { all: [-1, { file: -1 }] },
      prefix: "prefix",
      middleware: "middleware",
    },
    ...handlers.flatMap((handler): Rule[] => [
      { ...route, ...handler, call: verbs, arguments: 2, method: "@name", path: 0 },
      { ...route, ...handler, call: "match addRoute", arguments: 3, method: 0, path: 1 },
    ]),
    { ...route, call: "view", method: text("GET"), path: 0 },
    { ...route, call: "redirect permanentRedirect", path: 0 },
    {
      ...resource,
      call: "resource",
      actions: [...apiActions, { action: "create", method: "GET", path: "create" }, edit],
    },
    { ...resource, call: "apiResource", actions: apiActions },
    { ...singleton, call: "singleton", actions: [...itemActions, edit] },
    { ...singleton, call: "apiSingleton", actions: itemActions },
  ];
}

const routes: Framework = {
  name: "Laravel",
  languages,
  sign: "\\bRoute::|\\$router->group\\(|->withRouting\\(",
  routers: "\\bRoute$|^\\$router$",
  rules: [
    ...routing({ receiver: "^(\\\\?(\\w+\\\\)*Route|\\$router)$", on: "@block" }),
    ...routing({ receiver: "^\\\\?Route::(?!get|post|put|patch|delete|any|match|current)", on: "@receiver" }),
    { is: "mount", call: "require require_once include", on: "@block", child: { file: 0 } },
    { is: "mount", call: "withRouting", on: "@root", child: { file: "api" }, prefix: ["apiPrefix", text("api")] },
    // Where the code that loads it cannot be followed, `routes/api.php` is served under `/api`.
    {
      is: "mount",
      declaration: "^@file$",
      file: "(^|/)routes/api\\.php$",
      on: "@root",
      child: "@bearer",
      prefix: text("api"),
      isDefault: true,
    },
  ],
};

const testClient: Framework = {
  name: "Laravel test",
  languages,
  sign: "->(get|post|put|patch|delete)(Json)?\\(\\s*[\"']/|->(json|call)\\(\\s*[\"'][A-Z]",
  manifest,
  rules: [
    {
      is: "request",
      call: "get post put patch delete getJson postJson putJson patchJson deleteJson",
      file: "(^|/)tests/",
      receiver: "^\\$this($|->\\w+\\()",
      on: "@root",
      method: "@name",
      url: 0,
    },
    { is: "request", call: "json call", file: "(^|/)tests/", receiver: "^\\$this", on: "@root", method: 0, url: 1 },
  ],
};

const handle = { is: "listen", declaration: "^(handle|__invoke)$" } as const;
const dispatching = "dispatch dispatchSync dispatchIf dispatchUnless dispatchAfterResponse";
const plainOrFacade = "^(Bus|Event|\\$this)?$";

const background: Framework = {
  name: "Laravel",
  languages,
  sign: "function (handle|__invoke)\\(|\\b(dispatch\\w*|event)\\(|Event::listen|[sS]chedule(::|->)",
  manifest,
  rules: [
    { ...handle, file: "(^|/)Listeners/", kind: "listener", channel: "event", key: { parameterType: 0 } },
    { ...handle, inClass: "extends \\S*Command\\b", kind: "command", key: "@class" },
    { ...handle, inClass: "ShouldQueue", kind: "job", key: "@class" },
    {
      is: "listen",
      call: "listen",
      receiver: "^Event$",
      arguments: 2,
      kind: "listener",
      channel: "event",
      key: 0,
      handler: 1,
      argumentText: ", (function|fn)\\b",
    },
    {
      is: "listen",
      call: "listen",
      receiver: "^Event$",
      arguments: 2,
      kind: "listener",
      channel: "event",
      key: 0,
      handler: { member: "handle", of: 1 },
    },
    {
      is: "listen",
      call: "job command",
      receiver: "^(Schedule|\\$schedule)$",
      kind: "timer",
      key: 0,
      handler: { member: "handle", of: 0 },
    },
    { is: "listen", call: "call", receiver: "^(Schedule|\\$schedule)$", kind: "timer", handler: 0 },
    {
      is: "run",
      call: "dispatch dispatch_sync dispatchSync",
      receiver: plainOrFacade,
      handler: { member: "handle", of: 0 },
    },
    { is: "run", call: dispatching, handler: { member: "handle", of: "@receiver" } },
    { is: "send", call: "event", receiver: "^$", channel: "event", key: 0 },
    { is: "send", call: "dispatch", receiver: "^Event$", channel: "event", key: 0 },
    { is: "send", call: dispatching, receiver: "^(?!Bus$)[A-Z\\\\][\\w\\\\]*$", channel: "event", key: "@receiver" },
  ],
};

export const laravel = [routes, testClient, background];
