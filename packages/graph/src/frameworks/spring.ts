import type { Framework, Selector } from "../facts/wiring/framework";
import { hole } from "../facts/wiring/wire";
import { rewritten, text } from "./texts";

const languages = ["java", "kotlin"];
const mappings = "GetMapping PostMapping PutMapping PatchMapping DeleteMapping";
const verbs = "get post put patch delete head options";
/** Kotlin passes several paths as several arguments. */
const path: Selector = { withSettings: [{ from: 0 }, "value", "path"] };
const base: Selector = { withSettings: text(`\${server.servlet.context-path:\${spring.webflux.base-path:}}`) };

const onClass = { is: "configure", bearerKind: "class|interface" } as const;
const onMethod = {
  is: "route",
  bearerKind: "method|function",
  // A Feign client describes another server's routes with the same annotations.
  inClass: "^(?!.*@FeignClient)",
  base,
} as const;

/** An annotation of the project's own may stand for a mapping, as `@ApiV1` may for `@RequestMapping("/api/v1")`. */
const onAnnotation = { is: "alias", heading: "@interface |\\bannotation class ", key: "@name", path } as const;
const composed = {
  annotation: "*",
  heading: "^(?!.*@(Request|Get|Post|Put|Patch|Delete)Mapping\\b)",
  requires: { aliased: "key" },
  method: { aliased: "method" },
} as const;

/**
 * Puts the paths of the `nest` and `path` blocks around a functional route before its own. Kotlin writes one as
 * `"/a".nest { … }`. A predicate that is no path, such as `accept(JSON)`, has no known value and adds nothing.
 */
function nested(own: Selector): Selector {
  const select = [{ argument: 0, of: 0 }, 0, { argument: 0, of: "@receiver" }, "@receiver"];
  return { join: [rewritten({ join: [{ enclosing: "path nest", select, separator: "" }] }, [hole, ""]), own] };
}
const functional = { is: "route", on: "@root", arguments: 2, handler: -1, base } as const;

const web: Framework = {
  name: "Spring",
  languages,
  imports: ["org.springframework.web"],
  settings: "(src/main/)?(resources/)?(config/)?(?<![^/])application\\.(properties|ya?ml)$",
  rules: [
    { ...onAnnotation, annotation: mappings, method: "@name" },
    { ...onAnnotation, annotation: "RequestMapping", method: "method" },
    { ...onClass, annotation: "RequestMapping", heading: "\\b(abstract|interface) ", prefix: path, method: "method" },
    { ...onClass, annotation: "RequestMapping", prefix: path, method: "method", serves: true },
    { ...onClass, annotation: "HttpExchange", prefix: path, serves: true },
    { ...onClass, annotation: "RestController Controller", serves: true },
    { ...onClass, ...composed, inClass: "Controller", prefix: { aliased: "path" } },
    { is: "configure", annotation: "PreAuthorize Secured RolesAllowed", middleware: "@name" },
    { ...onMethod, annotation: "RequestMapping", method: "method", path },
    { ...onMethod, annotation: mappings, method: "@name", path },
    // On anything but a controller, these describe a client.
    {
      ...onMethod,
      annotation: mappings.replaceAll("Mapping", "Exchange"),
      inClass: "@(Rest)?Controller\\b",
      method: "@name",
      path,
    },
    { ...onMethod, ...composed, inClass: "Controller", path: [path, { aliased: "path" }] },
    { ...functional, call: verbs.toUpperCase(), method: "@name", path: nested(rewritten(0, ["^/?", "/"])) },
    // In `route(GET("/a"), handler)` the predicate gives both the method and the path.
    {
      ...functional,
      call: "route andRoute",
      argumentText: `^(RequestPredicates\\.)?(${verbs.toUpperCase().replaceAll(" ", "|")})\\(`,
      method: 0,
      path: nested({ argument: 0, of: 0 }),
    },
  ],
};

const testClients: Framework = {
  name: "Spring test",
  languages,
  imports: ["org.springframework.test.web", "org.springframework.boot.test.web"],
  // The client is often inherited from a base class of the tests.
  sign: "(?<![^])(?=[^]*@Test\\b)[^]*\\b([rR]estTemplate|mockMvc|webTestClient)\\s*\\.",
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

/** The type of the first parameter as it is written, which names an event that a dependency declares. */
const parameterTypeName = rewritten(
  "@heading",
  ["@\\w+(\\([^()]*\\))? ?", ""],
  ["^[^(]*\\( ?(?:\\w+: ([\\w.]+)|(?:final )?([\\w.]+)).*", "$1$2"],
);

const events: Framework = {
  name: "Spring",
  languages,
  imports: ["context", "scheduling", "transaction.event", "kafka", "amqp", "jms"].map(
    (name) => `org.springframework.${name}`,
  ),
  // The publisher is often inherited, and then nothing is imported.
  sign: "\\.publishEvent\\(",
  rules: [
    { is: "listen", annotation: "Scheduled", kind: "timer" },
    {
      is: "listen",
      annotation: "KafkaListener RabbitListener JmsListener",
      bearerKind: "method|function",
      kind: "listener",
      key: ["topics", "queues", "destination"],
    },
    {
      is: "listen",
      annotation: "EventListener TransactionalEventListener",
      kind: "listener",
      channel: "application event",
      key: [{ from: 0 }, "value", "classes", { parameterType: 0 }],
      title: [{ from: 0 }, "value", "classes", parameterTypeName],
    },
    {
      is: "listen",
      declaration: "^onApplicationEvent$",
      inClass: "ApplicationListener",
      title: parameterTypeName,
      kind: "listener",
      channel: "application event",
      key: { parameterType: 0 },
    },
    { is: "send", call: "publishEvent", channel: "application event", key: 0 },
  ],
};

export const spring = [web, testClients, events];
