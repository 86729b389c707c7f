import type { Framework } from "../facts/wiring/framework";
import { goModule } from "./manifests";
import { servedBy } from "./net-http";

export const chi: Framework = {
  name: "chi",
  languages: ["go"],
  imports: ["github.com/go-chi/chi"],
  sign: "[rR]outer\\.(Get|Post|Put|Patch|Delete|Route|Mount)\\(",
  manifest: goModule("github.com/go-chi/chi"),
  routers: "\\bchi\\.(Router|Mux)$|(^r|[a-z]R|^R)outer$",
  rules: [
    { is: "router", call: "NewRouter NewMux", receiver: "^chi$" },
    { is: "router", call: "With", middleware: { from: 0 } },
    { is: "mount", call: "Route Mount", arguments: 2, prefix: 0, child: 1 },
    { is: "mount", call: "Group", arguments: 1, child: 0 },
    { is: "configure", call: "Use", middleware: { from: 0 } },
    {
      is: "route",
      call: "Get Post Put Patch Delete Head Options Connect Trace Handle HandleFunc",
      arguments: 2,
      method: "@name",
      path: 0,
      handler: servedBy(1),
    },
    { is: "route", call: "Method MethodFunc", arguments: 3, method: 0, path: 1, handler: servedBy(2) },
  ],
};
