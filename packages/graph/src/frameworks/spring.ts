import type { Framework, Selector } from "../facts/wiring/framework";

const languages = ["java", "kotlin"];
const mappings = "GetMapping PostMapping PutMapping PatchMapping DeleteMapping";
/** Kotlin passes several paths as several arguments. */
const written: Selector = [{ from: 0 }, "value", "path"];
/** A placeholder for a property is taken to have its default, which follows the colon. */
const path: Selector = { replace: "\\\\?\\$\\{(?:[\\w.-]+:\\$\\{)*[\\w.-]+:([^{}]*)\\}+", with: "$1", of: written };
/** A Feign client describes another server's routes with the same annotations. */
const inClass = "^(?!.*@FeignClient)";
const guards: Selector = { annotation: "PreAuthorize Secured RolesAllowed", select: "@name" };
const verbs = "get post put patch delete head options";

const web: Framework = {
  name: "Spring",
  languages,
  imports: ["org.springframework.web"],
  rules: [
    {
      is: "configure",
      annotation: "RequestMapping",
      bearerKind: "class|interface",
      prefix: path,
      method: "method",
      middleware: guards,
    },
    {
      is: "route",
      annotation: "RequestMapping",
      bearerKind: "method|function",
      inClass,
      method: "method",
      path,
      middleware: guards,
    },
    {
      is: "route",
      annotation: mappings,
      bearerKind: "method|function",
      inClass,
      method: "@name",
      path,
      middleware: guards,
    },
    {
      is: "route",
      call: verbs.toUpperCase(),
      arguments: 2,
      on: "@root",
      method: "@name",
      path: { join: [{ enclosing: "path nest", select: [0, "@receiver"], separator: "" }, 0] },
      handler: -1,
    },
    // In `route(GET("/a"), handler)` the predicate shows the route, but its handler is outside the call.
    {
      is: "route",
      call: verbs.toUpperCase(),
      receiver: "^(RequestPredicates)?$",
      arguments: 1,
      on: "@root",
      method: "@name",
      path: 0,
    },
  ],
};

const testClients: Framework = {
  name: "Spring test",
  languages,
  imports: ["org.springframework.test.web", "org.springframework.boot.test.web"],
  rules: [
    {
      is: "request",
      call: verbs,
      when: { chained: "uri", select: 0 },
      receiver: ".",
      on: "@root",
      method: "@name",
      url: { chained: "uri", select: 0 },
    },
    {
      is: "request",
      call: verbs,
      receiver: "^(MockMvcRequestBuilders|.*[mM]vc)?$",
      on: "@root",
      method: "@name",
      url: 0,
    },
    {
      is: "request",
      call: "getForObject getForEntity postForObject postForEntity postForLocation patchForObject put delete",
      receiver: "[rR]est(Template)?$",
      on: "@root",
      method: "@name",
      url: 0,
    },
    { is: "request", call: "exchange", receiver: "[rR]est(Template)?$", on: "@root", method: 1, url: 0 },
  ],
};

const events: Framework = {
  name: "Spring",
  languages,
  imports: ["org.springframework.context", "org.springframework.scheduling", "org.springframework.transaction.event"],
  rules: [
    { is: "listen", annotation: "Scheduled", kind: "timer" },
    {
      is: "listen",
      annotation: "EventListener TransactionalEventListener",
      kind: "listener",
      channel: "application event",
      key: [{ parameterType: 0 }, 0, "value", "classes"],
    },
    {
      is: "listen",
      declaration: "^onApplicationEvent$",
      kind: "listener",
      channel: "application event",
      key: { parameterType: 0 },
    },
    { is: "send", call: "publishEvent", channel: "application event", key: 0 },
  ],
};

export const spring = [web, testClients, events];
