import type { Framework } from "../facts/wiring/framework";
import { hole } from "../facts/wiring/wire";
import { rustCrate } from "./manifests";
import { rewritten } from "./texts";

const verbs = "get post put patch delete head options";
/** An unknown start is the folder that the application is configured to be served from. */
const prefix = { replace: `^${hole}`, with: "", of: 0 };

export const rocket: Framework = {
  name: "Rocket",
  languages: ["rust"],
  imports: ["rocket"],
  sign: "#\\[(get|post|put|patch|delete|route|launch)\\b|\\broutes!|\\brocket::",
  manifest: rustCrate("rocket"),
  rules: [
    { is: "mount", call: "mount", arguments: 2, on: "@root", prefix, child: 1 },
    { is: "mount", call: "routes", arguments: 1, on: [], child: { from: 0 } },
    // Lists of routes are often gathered in a vector, which then acts as a router.
    { is: "router", call: "new", receiver: "^Vec$", on: [] },
    { is: "mount", call: "append extend", receiver: "^\\w+$", requires: "@receiver", child: 0 },
    { is: "route", annotation: verbs, on: "@bearer", method: "@name", path: { replace: "\\?.*", with: "", of: 0 } },
    // The general form is `#[route(GET, uri = "/a")]` or `#[route("/a", method = GET)]`.
    {
      is: "route",
      annotation: "route",
      on: "@bearer",
      method: rewritten("@arguments", ['"[^"]*"', ""], ["^[^A-Z]*([A-Z]*)[^]*", "$1"]),
      path: rewritten("@arguments", ['^[^]*?"(/[^"?]*)[^]*', "$1"]),
    },
    { is: "request", call: verbs, receiver: "^client$", method: "@name", url: 0 },
  ],
};
