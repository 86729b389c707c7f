import type { Framework, ResourceAction, Rule, Selector } from "../facts/wiring/framework";
import { captured, rewritten, text } from "./texts";

const languages = ["php"];
const manifest = { file: "(^|/)composer\\.json$", text: '"(laravel/(lumen-)?framework|illuminate/\\w+)"' };
const verbs = "get post put patch delete options any";
const middleware: Selector = { chained: "middleware", select: { from: 0 } };

const onList = (action: string, method: string, path = ""): ResourceAction => ({
  action,
  method,
  path,
  name: `[name].${action}`,
});
const onItem = (action: string, method: string, path = "") => ({ ...onList(action, method, path), isOnItem: true });

const itemActions = [onItem("show", "GET"), onItem("update", "PUT"), onItem("update", "PATCH")];
const apiActions = [onList("index", "GET"), onList("store", "POST"), ...itemActions, onItem("destroy", "DELETE")];
const edit = onItem("edit", "GET", "edit");
const webActions = [...apiActions, onList("create", "GET", "create"), edit];

/** A route's name starts with those of the groups around it. */
const nameOf = (own: Selector): Selector => ({
  if: own,
  use: {
    join: [
      { enclosing: "name as group", select: ["as", { if: "@name", matches: "name|as", use: 0 }], separator: "" },
      own,
    ],
  },
});

/** `photos.comments` is nested, as `photos/{photo}/comments`. */
const nested = (name: Selector) =>
  rewritten(
    name,
    ["(?<![\\w-])([\\w-]+)ies\\.", "$1ies/{$1y}/"],
    ["(?<![\\w-])([\\w-]+?)(s?)\\.", "$1$2/{$1}/"],
    ["(?<=\\{[\\w-]*)-", "_"],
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
  const route = {
    ...start,
    is: "route",
    middleware,
    without,
    unless,
    key: nameOf([{ chained: "name", select: 0 }, "as"]),
  } as const;
  const singleton = {
    ...route,
    path: nested(0),
    tokens: { "[name]": nameOf(rewritten(0, [".*/", ""])) },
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
    { ...resource, call: "resource", entry: "resources", actions: webActions },
    { ...resource, call: "apiResource", entry: "apiResources", actions: apiActions },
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
  files: "(^|/)tests/",
  sign: "\\b(get|post|put|patch|delete|json|call)(Json)?\\(",
  manifest,
  rules: [
    { is: "link", call: "route", receiver: "^$", arguments: 1, key: 0 },
    {
      is: "request",
      call: "get post put patch delete getJson postJson putJson patchJson deleteJson",
      // Pest has these as functions too.
      receiver: "^(\\$this\\s*($|->\\w+\\()|actingAs\\(|$)",
      on: "@root",
      method: "@name",
      url: 0,
    },
    { is: "request", call: "json call", receiver: "^\\$this", on: "@root", method: 0, url: 1 },
  ],
};

const handle = { is: "listen", declaration: "^(handle|__invoke)$" } as const;
const command = { is: "listen", kind: "command", channel: "command" } as const;
const commandName = rewritten(0, [" [^]*", ""]);
const runsCommand = {
  is: "send",
  argumentText: "^[\"'][a-z][\\w:-]*[ \"']",
  channel: "command",
  key: commandName,
} as const;
const dispatching = "dispatch dispatchSync dispatchIf dispatchUnless dispatchAfterResponse";
const plainOrFacade = "^(Bus|Event|\\$this)?$";

const background: Framework = {
  name: "Laravel",
  languages,
  sign: "function (handle|__invoke)\\(|\\b(dispatch\\w*|event)\\(|Event::listen|\\$listen\\b|Artisan::|->artisan\\(|[sS]chedule(::|->)",
  manifest,
  rules: [
    { ...handle, file: "(^|/)Listeners/", kind: "listener", channel: "event", key: { parameterType: 0 } },
    { is: "listen", entry: "listen", kind: "listener", channel: "event", key: 0, handler: { member: "handle", of: 1 } },
    {
      ...command,
      declaration: "^(signature|name)$",
      inClass: "extends \\S*Command\\b",
      key: captured("@heading", "= ?[\"'] ?([\\w:-]+)"),
      handler: { member: "handle", of: "@class" },
    },
    { ...command, call: "command", receiver: "^Artisan$", arguments: 2, key: commandName, handler: 1 },
    { ...runsCommand, call: "call queue artisan", receiver: "^(Artisan|\\$this)$" },
    { ...runsCommand, call: "command", receiver: "^(Schedule|\\$schedule)$" },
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
