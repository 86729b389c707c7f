import type { Framework } from "../facts/wiring/framework";
import { rewritten } from "./texts";

const client = "(client|test_client\\(\\)|\\bac)";

/** The test clients of Django, Flask and FastAPI, which all send a request in the same words. */
export const pythonClients: Framework = {
  name: "HTTP",
  languages: ["python"],
  sign: `${client}\\.(get|post|put|patch|delete)\\(`,
  routers: "(^|test_|api_)client$",
  rules: [
    { is: "link", call: "reverse reverse_lazy", receiver: "^$", arguments: 1, key: [0, "viewname"] },
    // Flask puts a dot between the names of a blueprint and its route.
    { is: "link", call: "url_for", receiver: "^$", arguments: 1, key: rewritten(0, ["\\.", ":"]) },
    {
      is: "request",
      call: "get post put patch delete head options",
      receiver: `${client}$`,
      method: "@name",
      url: [0, "path", "url"],
    },
  ],
};
