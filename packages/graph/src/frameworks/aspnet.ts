import type { Framework, Selector } from "../facts/wiring/framework";

const languages = ["csharp"];
const verbs = "HttpGet HttpPost HttpPut HttpPatch HttpDelete HttpHead HttpOptions";
const template: Selector = [0, "template", { annotation: "Route", select: 0 }];
const filters: Selector = { annotation: "Authorize ServiceFilter TypeFilter EnableRateLimiting", select: "@name" };
const conventions: Selector = {
  chained: "RequireAuthorization RequireRateLimiting AddEndpointFilter",
  select: "@name",
};

const action = {
  is: "route",
  bearerKind: "method",
  absolute: "^~?/",
  middleware: filters,
  tokens: {
    "[controller]": { replace: "Controller$", with: "", of: "@className" },
    "[action]": { replace: "Async$", with: "", of: "@bearerName" },
    "[area]": { text: "{area}" },
  },
} as const;

const web: Framework = {
  name: "ASP.NET Core",
  languages,
  // A project's `using` lines are often implicit, so the file itself may name no namespace.
  sign: "[[,]\\s*(Http(Get|Post|Put|Patch|Delete|Head|Options)|Route|AcceptVerbs)\\b|\\.Map(Get|Post|Put|Patch|Delete|Methods|Group|Hub)\\b",
  routers: "^(app|endpoints|routes|\\w*[gG]roup)$|WebApplication|RouteBuilder|RouteGroupBuilder",
  rules: [
    { is: "configure", annotation: "Route", bearerKind: "class", prefix: 0, middleware: filters },
    // An MVC controller with no template is reached by the default conventional route.
    {
      ...action,
      annotation: verbs,
      inClass: "^(?!.*\\bRoute\\().*: Controller\\b",
      unless: template,
      method: "@name",
      path: { text: "[controller]/[action]" },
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
    // These give their group back.
    {
      is: "configure",
      call: "WithTags WithName WithOpenApi WithMetadata RequireAuthorization RequireCors RequireRateLimiting AllowAnonymous AddEndpointFilter",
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

export const aspnet = [web, httpClient, hangfire, mediatr];
