import type { Framework } from "../facts/wiring/framework";
import { pythonPackage } from "./manifests";
import { viewMethods } from "./python-views";
import { rewritten } from "./texts";

const path = [0, "rule"];
const key = ["endpoint", "@bearerName"];
const method = ["methods", { text: "GET" }];

/** Flask, with the resources of Flask-RESTful and Flask-RESTX. */
export const flask: Framework = {
  name: "Flask",
  languages: ["python"],
  imports: ["flask", "flask_restful", "flask_restx"],
  sign: "@[\\w.]+\\.(route|get|post|put|patch|delete)\\(|\\.(register_blueprint|add_url_rule|add_resource)\\(",
  manifest: pythonPackage("[fF]lask"),
  routers: "^(app|application|api|ns)$|(^|_)(bp|blueprint)$|\\b(Flask|Blueprint)$",
  rules: [
    { is: "router", call: "Flask Blueprint", prefix: "url_prefix" },
    { is: "router", call: "Api", on: [0, "app"], prefix: "prefix" },
    { is: "router", call: "Namespace namespace", arguments: 1, prefix: ["path", 0] },
    { is: "mount", call: "register_blueprint", child: 0, prefix: "url_prefix", replacesPrefix: true },
    { is: "mount", call: "add_namespace", child: 0, prefix: [1, "path"], replacesPrefix: true },
    { is: "configure", annotation: "before_request", middleware: "@bearerName", prefix: { text: "" } },
    { is: "describe", annotation: "login_required jwt_required", on: "@bearer", middleware: "@name" },
    { is: "route", annotation: "route", receiver: ".", method, path, key, ...viewMethods },
    { is: "route", annotation: "get post put patch delete", receiver: ".", method: "@name", path, key },
    {
      is: "route",
      call: "add_url_rule",
      method,
      path,
      handler: ["view_func", 2],
      key: [1, "endpoint"],
      only: rewritten("methods", ["^", "\\L"]),
      ...viewMethods,
    },
    { is: "route", call: "add_resource", arguments: 2, path: { from: 1 }, handler: 0, ...viewMethods },
  ],
};
