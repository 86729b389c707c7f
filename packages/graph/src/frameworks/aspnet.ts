import type { Framework, Selector } from "../facts/wiring/framework";
import { captured, rewritten, text } from "./texts";

const languages = ["csharp"];
const verbs = "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions";
const template: Selector = [0, "template", { annotation: "Route", select: 0 }];
const conventions: Selector = {
  chained: "RequireAuthorization RequireRateLimiting AddEndpointFilter",
  select: "@name",
};

const action = {
  is: "route",
  bearerKind: "method",
  absolute: "^~?/",
  // An action that no attribute gives a path is reached by a conventional route.
  template: text("[controller]/[action]/[id]"),
  tokens: {
    "[action]": [{ annotation: "ActionName", select: 0 }, rewritten("@bearerName", ["Async$", ""])],
    "[id]": { if: "@heading", matches: " id ?[,)=]", use: text("{id?}") },
  },
} as const;

const controller = {
  is: "configure",
  declaration: ".",
  bearerKind: "class",
  tokens: { "[controller]": rewritten("@className", ["Controller$", ""]) },
} as const;

/** `{controller=Home}/{action=Index}/{id?}` is written with the tokens that attributes use. */
const conventionalRoute = {
  is: "configure",
  on: "@root",
  argumentText: "\\{controller\\b.*\\{action\\b",
  template: rewritten(["pattern", "template", 1], ["\\{(area|controller|action|id)\\b[^}]*\\}", "[$1]"]),
} as const;

const web: Framework = {
  name: "ASP.NET Core",
  languages,
  // A project's `using` lines are often implicit, so the file itself may name no namespace.
  sign: "[[,]\\s*(Http(Get|Post|Put|Patch|Delete|Head|Options)|Route|AcceptVerbs)\\b|\\.Map(Get|Post|Put|Patch|Delete|Methods|Group|Hub|ControllerRoute|Route|HealthChecks)\\b|\\bclass \\w+Controller\\b",
  routers: "^(app|endpoints|routes|\\w*[gG]roup)$|WebApplication|RouteBuilder|RouteGroupBuilder",
  rules: [
    { ...controller, heading: "\\babstract .*Controller" },
    { ...controller, heading: "Controller", serves: true },
    { is: "configure", annotation: "Route RoutePrefix", bearerKind: "class", prefix: 0 },
    { is: "configure", annotation: "Area", tokens: { "[area]": 0 } },
    { is: "configure", annotation: "Authorize ServiceFilter TypeFilter EnableRateLimiting", middleware: "@name" },
    { is: "configure", annotation: "AllowAnonymous", without: text("Authorize") },
    { ...conventionalRoute, call: "MapControllerRoute MapRoute" },
    {
      ...action,
      declaration: ".",
      inClass: "\\bclass \\w+Controller\\b.*:",
      heading:
        "^(?!.*[[,] ?(Http[A-Z]\\w+|Route|AcceptVerbs|NonAction)\\b)(?!.*\\b(static|override) ).*\\bpublic (async |virtual )*(Task<)?(I?Action|View|PartialView|Json|File|Content|Redirect\\w*)Result\\b",
    },
    { ...action, annotation: verbs, method: "@name", path: template },
    { ...action, annotation: "AcceptVerbs", method: { from: 0 }, path: ["Route", { annotation: "Route", select: 0 }] },
    { ...action, annotation: "Route", unless: { annotation: `${verbs} AcceptVerbs`, select: "@name" }, path: 0 },
    { is: "router", call: "MapGroup", prefix: 0, middleware: conventions },
    { is: "router", call: "CreateBuilder CreateSlimBuilder Build" },
    {
      is: "route",
      call: "MapGet MapPost MapPut MapPatch MapDelete",
      method: "@name",
      path: ["pattern", 0],
      handler: ["handler", -1],
      middleware: conventions,
    },
    { is: "route", call: "MapMethods", path: 0, method: 1, handler: -1, middleware: conventions },
    { is: "route", call: "Map", receiver: "^(app|endpoints|routes)$", arguments: 2, path: 0, handler: -1 },
    { is: "route", call: "MapHub MapHealthChecks", path: 0, handler: { typeArgument: 0 }, middleware: conventions },
    // A convention, such as `WithTags`, gives its group back.
    {
      is: "configure",
      call: "*",
      when: {
        if: "@name",
        matches: "^(With|Require|Allow|Has|Disable|Produces|AddEndpoint|Exclude|Cache)",
        use: "@name",
      },
      receiver: "\\bMapGroup\\(|[gG]roup$",
    },
  ],
};

const httpClient: Framework = {
  name: "HttpClient",
  languages,
  sign: "[cC]lient\\.(Get|Post|Put|Patch|Delete)\\w*Async\\b",
  rules: [
    {
      is: "request",
      call: "GetAsync GetStringAsync GetFromJsonAsync PostAsync PostAsJsonAsync PutAsync PutAsJsonAsync PatchAsync PatchAsJsonAsync DeleteAsync",
      receiver: "(^_?|[hH]ttp)[cC]lient$",
      on: "@root",
      method: "@name",
      url: 0,
    },
  ],
};

/** A job is a lambda that calls its method, so that call is an edge already. The lambda is the entry point. */
const hangfire: Framework = {
  name: "Hangfire",
  languages,
  imports: ["Hangfire"],
  rules: [
    {
      is: "listen",
      call: "AddOrUpdate",
      receiver: "[rR]ecurringJob",
      argumentText: "^[^,]*=>",
      kind: "timer",
      handler: 0,
    },
    { is: "listen", call: "AddOrUpdate", receiver: "[rR]ecurringJob", kind: "timer", key: 0, handler: 1 },
    // In `Enqueue<Oven>(x => x.Bake())` the lambda's parameter has the type argument.
    {
      is: "run",
      call: "Enqueue Schedule ContinueJobWith AddOrUpdate",
      handler: { member: { named: captured("@arguments", "\\w+\\s*=>\\s*\\w+\\.(\\w+)") }, of: { typeArgument: 0 } },
    },
  ],
};

const hostedServices: Framework = {
  name: "ASP.NET Core",
  languages,
  sign: "[:,] *(BackgroundService|IHostedService)\\b",
  rules: [
    {
      is: "listen",
      declaration: "^(Execute|Start)Async$",
      inClass: "\\b(BackgroundService|IHostedService)\\b",
      kind: "job",
      key: "@class",
    },
  ],
};

const mediatr: Framework = {
  name: "MediatR",
  languages,
  imports: ["MediatR"],
  sign: "I(Request|Notification)Handler<|([mM]ediator|[sS]ender|[pP]ublisher)\\.(Send|Publish)\\(",
  manifest: { file: "\\.(csproj|props)$", text: '"MediatR' },
  rules: [
    {
      is: "listen",
      declaration: "^Handle$",
      inClass: "Handler",
      kind: "listener",
      channel: "message",
      key: { parameterType: 0 },
    },
    { is: "send", call: "Send Publish", receiver: "([mM]ediator|[sS]ender|[pP]ublisher)$", channel: "message", key: 0 },
  ],
};

export const aspnet = [web, httpClient, hangfire, hostedServices, mediatr];
