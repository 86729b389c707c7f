/** The ways in which JavaScript sends a request: `fetch`, and the many clients that have a method for each verb. */
import type { Framework } from "../facts/wiring/framework";

const verbs = "get post put patch delete head";
const clients =
  "[aA]xios(Instance)?|[hH]ttp|[aA]pi|API|(?<![rR]edis|[cC]ache|[qQ]uery)[cC]lient|[rR]equests?|agent|\\bky";
const options = { member: "method", of: 1 };

export const javascriptClients: Framework = {
  name: "HTTP",
  languages: ["js"],
  imports: ["axios", "@angular/common/http", "supertest", "ky", "ofetch"],
  // The last choice is a call with a path, which may be that of a wrapper around a client.
  sign: [
    `(${clients})(\\(\\w*\\))?\\s*\\.\\$?(get|post|put|patch|delete|request)\\s*[<(]`,
    "[fF]etch\\s*[<(]|\\.inject\\(\\{",
    "[\\w>]\\(\\s*[\"'`]/\\w",
  ].join("|"),
  routers: `(${clients}|^window|^globalThis)$`,
  rules: [
    { is: "router", call: "create extend", receiver: "^(axios|ky|ofetch|\\$fetch)$", prefix: ["baseURL", "prefixUrl"] },
    { is: "request", call: `${verbs} $get $post $put $patch $delete`, receiver: ".", method: "@name", url: 0 },
    { is: "request", call: "fetch $fetch ofetch useFetch", method: options, url: 0 },
    { is: "request", call: "axios request inject", when: "url", method: "method", url: "url" },
    { is: "request", call: "request", receiver: "[hH]ttp(Client)?$", arguments: 2, method: 0, url: 1 },
    { is: "request", call: "request", receiver: "^app$", method: options, url: 0 },
  ],
};
