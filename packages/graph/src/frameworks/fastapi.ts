import type { Framework } from "../facts/wiring/framework";
import { pythonPackage } from "./manifests";

const path = [0, "path"];

export const fastapi: Framework = {
  name: "FastAPI",
  languages: ["python"],
  imports: ["fastapi"],
  sign: "@\\w+\\.(get|post|put|patch|delete|api_route)\\(|APIRouter\\(|\\.include_router\\(",
  manifest: pythonPackage("[fF]ast[aA][pP][iI]"),
  routers: "^app$|[rR]outer$|FastAPI",
  rules: [
    { is: "router", call: "FastAPI *Router", prefix: "prefix", middleware: "dependencies" },
    { is: "mount", call: "include_router", child: [0, "router"], prefix: "prefix", middleware: "dependencies" },
    { is: "mount", call: "mount", prefix: path, child: [1, "app"] },
    { is: "configure", call: "add_middleware", middleware: 0 },
    { is: "configure", annotation: "middleware", receiver: ".", middleware: "@bearerName", prefix: { text: "" } },
    { is: "listen", kind: "listener", annotation: "on_event", key: 0 },
    // A dependency runs before the function that asks for it, and a background task after it.
    { is: "run", call: "Depends Security", receiver: "^$", handler: [0, "dependency"] },
    { is: "run", call: "add_task", receiver: "tasks$", handler: [0, "func"] },
    {
      is: "route",
      annotation: "get post put patch delete head options trace",
      receiver: ".",
      method: "@name",
      path,
      middleware: "dependencies",
    },
    { is: "route", annotation: "websocket", method: { text: "GET" }, path },
    { is: "route", annotation: "api_route", method: ["methods", { text: "GET" }], path },
    { is: "route", call: "add_api_websocket_route", method: { text: "GET" }, path, handler: [1, "endpoint"] },
    { is: "route", call: "add_api_route", method: ["methods", { text: "GET" }], path, handler: [1, "endpoint"] },
  ],
};
