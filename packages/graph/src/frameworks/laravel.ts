import type { Framework, ResourceAction, Rule, Selector } from "../facts/wiring/framework";

const languages = ["php"];
const manifest = { file: "(^|/)composer\\.json$", text: '"(laravel/(lumen-)?framework|illuminate/\\w+)"' };
const verbs = "get post put patch delete options any";
const middleware: Selector = { chained: "middleware", select: { from: 0 } };

const apiActions: ResourceAction[] = [
  { action: "index", method: "GET", path: "" },
  { action: "store", method: "POST", path: "" },
  { action: "show", method: "GET", path: "{id}" },
  { action: "update", method: "PUT", path: "{id}" },
  { action: "update", method: "PATCH", path: "{id}" },
  { action: "destroy", method: "DELETE", path: "{id}" },
];
const formActions: ResourceAction[] = [
  { action: "create", method: "GET", path: "create" },
  { action: "edit", method: "GET", path: "{id}/edit" },
];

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

/** The rules for calls that start in one way. `base` goes before their paths. */
function routing(start: Pick<Rule, "receiver" | "file" | "unless"> & { on: Selector }, base = ""): Rule[] {
  const below = (path: Selector): Selector =>
    base ? { replace: "/+$", with: "", of: { join: [{ text: base }, { replace: "^/?", with: "/", of: path }] } } : path;
  // What a handler registers while it runs is not among the application's routes.
  const inHandler: Selector = { enclosing: `${verbs} match`, select: "@name", separator: "" };
  const route = { ...start, is: "route", middleware, unless: [start.unless ?? [], inHandler] } as const;
  const resource = {
    ...route,
    // `photos.comments` is nested, as `photos/{photo}/comments`.
    path: below({ replace: "(\\w+?)(s?)\\.", with: "$1$2/{$1}/", of: 0 }),
    handler: { all: [{ classNamed: 1 }, 1] },
    only: ["only", { chained: "only", select: { from: 0 } }],
    except: ["except", { chained: "except", select: { from: 0 } }],
  };
  return [
    { ...start, is: "router", call: "prefix", prefix: below(0) },
    { ...start, is: "router", call: "middleware", prefix: base ? { text: base } : undefined, middleware: { from: 0 } },
    {
      ...start,
      is: "router",
      call: "name as domain controller namespace where withoutMiddleware scopeBindings",
      prefix: base ? { text: base } : undefined,
    },
    { ...start, is: "mount", call: "group", child: -1, prefix: below("prefix"), middleware: "middleware" },
    ...handlers.flatMap((handler): Rule[] => [
      { ...route, ...handler, call: verbs, arguments: 2, method: "@name", path: below(0) },
      { ...route, ...handler, call: "match", arguments: 3, method: 0, path: below(1) },
    ]),
    { ...route, call: "view", method: { text: "GET" }, path: below(0) },
    { ...route, call: "redirect permanentRedirect", path: below(0) },
    { ...resource, call: "resource", actions: [...apiActions, ...formActions] },
    { ...resource, call: "apiResource", actions: apiActions },
  ];
}

const facade = "^(\\\\?(\\w+\\\\)*Route|\\$router)$";

const routes: Framework = {
  name: "Laravel",
  languages,
  sign: "\\bRoute::|\\$router->group\\(",
  routers: "^\\\\?Route$|^\\$router$",
  rules: [
    // Laravel serves `routes/api.php` under `/api`.
    ...routing(
      {
        receiver: facade,
        on: "@block",
        file: "(^|/)routes/api\\.php$",
        unless: { enclosing: "group", select: "@name", separator: "" },
      },
      "api",
    ),
    ...routing({ receiver: facade, on: "@block" }),
    ...routing({ receiver: "^\\\\?Route::(?!get|post|put|patch|delete|any|match|current)", on: "@receiver" }),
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
