/** The ways in which JavaScript sends a request: `fetch`, and the many clients that have a method for each verb. */
import type { Framework } from "../facts/wiring/framework";

const verbs = "get post put patch delete head";
const clients =
  "[aA]xios(Instance)?|[hH]ttp|[aA]pi|API|(?<![rR]edis|[cC]ache|[qQ]uery)[cC]lient|[rR]equests?|agent|\\bky";
const options = { member: "method", of: 1 };

const byVerb = {
  is: "request",
  call: `${verbs} ${verbs.toUpperCase()} getJSON $get $post $put $patch $delete`,
  receiver: ".",
  method: "@name",
} as const;

export const javascriptClients: Framework = {
  name: "HTTP",
  languages: ["js"],
  imports: ["axios", "@angular/common/http", "supertest", "ky", "ofetch", "openapi-fetch"],
  // The last choice is a call with a path, which may be that of a wrapper around a client.
  sign: [
    `(${clients})(\\(\\w*\\)|\\))?\\s*\\.\\$?(get|post|put|patch|delete|request|GET|POST|PUT|PATCH|DELETE)\\s*[<(]`,
    "[fF]etch\\s*[<(]|\\.inject\\(\\{|(\\$|jQuery)\\.(ajax|get|getJSON|post)\\(|new (EventSource|XMLHttpRequest)\\b",
    "[\\w>]\\(\\s*[\"'`]/\\w",
  ].join("|"),
  routers: `(${clients}|^window|^globalThis|^navigator|^\\$|^jQuery|[xX]hr)$`,
  rules: [
    { is: "router", call: "create extend", receiver: "^(axios|ky|ofetch|\\$fetch)$", prefix: ["baseURL", "prefixUrl"] },
    { is: "router", call: "createClient", when: "baseUrl", prefix: "baseUrl" },
    // Generated clients pass the URL as a field. Where a field of that name follows a URL, it is a part of the body.
    { ...byVerb, argumentText: "^\\{", url: "url" },
    { ...byVerb, receiver: "^(?!http$).", url: 0 },
    // The `http.get` of Mock Service Worker answers a request, and sends none.
    { ...byVerb, unlessImports: "msw", url: 0 },
    {
      is: "request",
      call: "axios request inject ajax service instance http api client",
      when: "url",
      method: ["method", "type"],
      url: "url",
    },
    {
      is: "request",
      call: "fetch",
      argumentText: "^new Request\\(",
      method: { member: "method", of: { argument: 1, of: 0 } },
      url: { argument: 0, of: 0 },
    },
    { is: "request", call: "fetch $fetch ofetch useFetch useLazyFetch axios ky", method: options, url: 0 },
    { is: "request", call: "EventSource", url: 0 },
    { is: "request", call: "useSWR", argumentText: "^[\"'`]/", url: 0 },
    { is: "request", call: "sendBeacon", method: { text: "POST" }, url: 0 },
    {
      is: "request",
      call: "open",
      argumentText: `^["'](${verbs.toUpperCase().replaceAll(" ", "|")})["']`,
      on: [],
      method: 0,
      url: 1,
    },
    { is: "request", call: "request", receiver: "[hH]ttp(Client)?$", arguments: 2, method: 0, url: 1 },
    { is: "request", call: "request", receiver: "^app$", method: options, url: 0 },
  ],
};
