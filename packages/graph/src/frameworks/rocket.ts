import type { Framework } from "../facts/wiring/framework";
import { hole } from "../facts/wiring/wire";
import { rustCrate } from "./manifests";

const verbs = "get post put patch delete head options";
/** An unknown start is the folder that the application is configured to be served from. */
const prefix = { replace: `^${hole}`, with: "", of: 0 };

export const rocket: Framework = {
  name: "Rocket",
  languages: ["rust"],
  imports: ["rocket"],
  sign: "#\\[(get|post|put|patch|delete|launch)\\b|\\broutes!|\\brocket::",
  manifest: rustCrate("rocket"),
  rules: [
    { is: "mount", call: "mount", arguments: 2, on: "@root", prefix, child: 1 },
    { is: "mount", call: "routes", arguments: 1, on: [], child: { from: 0 } },
    // Lists of routes are often gathered in a vector, which then acts as a router.
    { is: "router", call: "new", receiver: "^Vec$", on: [] },
    { is: "mount", call: "append extend", receiver: "routes$", child: 0 },
    { is: "route", annotation: verbs, on: "@bearer", method: "@name", path: { replace: "\\?.*", with: "", of: 0 } },
    { is: "request", call: verbs, receiver: "^client$", method: "@name", url: 0 },
  ],
};
