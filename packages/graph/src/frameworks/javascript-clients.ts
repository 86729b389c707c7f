/** The ways in which JavaScript sends a request. */
import type { Framework } from "../wiring/framework";

const languages = ["js"];
const verbs = "get post put patch delete head";

const axios: Framework = {
  name: "HTTP",
  languages,
  imports: ["axios", "@angular/common/http", "supertest", "ky", "ofetch"],
  sign: "([aA]xios|[hH]ttp|[aA]pi|API|[cC]lient|[rR]equests?|agent|ky)(\\(\\w*\\))?\\s*\\.\\$?(get|post|put|patch|delete|request)\\s*[<(]|[fF]etch\\s*[<(]|\\w(<.*>)?\\(\\s*[\"'`]/\\w",
  routers: "([aA]xios(Instance)?|[hH]ttp|[aA]pi|API|[cC]lient|[rR]equests?|^agent|^ky)$",
  rules: [
    { is: "router", call: "create extend", receiver: "^(axios|ky|ofetch|\\$fetch)$", prefix: ["baseURL", "prefixUrl"] },
    {
      is: "request",
      call: verbs,
      receiver: "^(?!(.*\\.)?(app|server|fastify|\\w*[rR]outer)$).",
      method: "@name",
      url: 0,
    },
    {
      is: "request",
      call: "fetch $fetch ofetch useFetch",
      receiver: "^(window|globalThis|self)?$",
      method: { member: "method", of: 1 },
      url: 0,
    },
    { is: "request", call: "axios request inject", when: "url", method: "method", url: "url" },
  ],
};

export const javascriptClients = [axios];
