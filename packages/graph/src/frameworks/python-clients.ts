import type { Framework } from "../facts/wiring/framework";

/** The test clients of Django, Flask and FastAPI, which all send a request in the same words. */
export const pythonClients: Framework = {
  name: "HTTP",
  languages: ["python"],
  sign: "(client|test_client\\(\\))\\.(get|post|put|patch|delete)\\(",
  routers: "(^|test_|api_)client$",
  rules: [
    {
      is: "request",
      call: "get post put patch delete head options",
      receiver: "(client|test_client\\(\\))$",
      method: "@name",
      url: [0, "path", "url"],
    },
  ],
};
