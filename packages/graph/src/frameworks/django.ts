import type { Framework, Selector } from "../facts/wiring/framework";
import { hole } from "../facts/wiring/wire";
import { viewMethods } from "./python-views";

/** Drops a pattern's anchors, and an unknown start, which is the folder that a site is configured to be served from. */
const path: Selector = { replace: `^\\^|\\$$|^${hole}/?`, with: "", of: [0, "route"] };
const urls = { call: "path re_path url", receiver: "^(urls)?$", on: [], arguments: 2 };
const includes = ", (include\\(|[\\w.]+\\.urls\\b)";

const reads = [
  { action: "list", method: "GET", path: "/" },
  { action: "retrieve", method: "GET", path: "{pk}/" },
];
const actions = [
  ...reads,
  { action: "create", method: "POST", path: "/" },
  { action: "update", method: "PUT", path: "{pk}/" },
  { action: "partial_update", method: "PATCH", path: "{pk}/" },
  { action: "destroy", method: "DELETE", path: "{pk}/" },
];

/** A view set has routes only once a router registers it. A list in `on` asks for that proof. */
const inViewSet = { is: "route", on: { all: ["@class", "@class"] } } as const;
const viewSet = { ...inViewSet, declaration: "^[A-Z]\\w*[a-z]" };
const extraAction = { ...inViewSet, annotation: "action", method: ["methods", { text: "GET" }] };
const actionPath = [["url_path", "@bearerName"], { text: "/" }];

/** Django, with the routers and view sets of Django REST framework. */
export const django: Framework = {
  name: "Django",
  languages: ["python"],
  imports: ["django.urls", "django.conf.urls", "rest_framework"],
  sign: "^urlpatterns\\b|^class \\w+\\(.*ViewSet\\b",
  rules: [
    { is: "mount", ...urls, argumentText: includes, prefix: path, child: 1 },
    { is: "route", ...urls, argumentText: `(?<![^])(?![^]*${includes})`, path, handler: [1, "view"], ...viewMethods },
    {
      is: "mount",
      call: "include",
      on: [],
      child: { all: [{ member: "urlpatterns", of: { all: [{ module: 0 }, 0] } }, 0] },
    },
    { is: "router", call: "DefaultRouter SimpleRouter", on: [] },
    { is: "mount", call: "register", receiver: "[rR]outer", prefix: [0, "prefix"], child: [1, "viewset"] },
    { ...viewSet, inClass: "\\(.*ReadOnlyModelViewSet", actions: reads },
    { ...viewSet, inClass: "\\(.*ModelViewSet", actions },
    { ...viewSet, inClass: "\\(.*ViewSet", actions, onlyDefined: true },
    { ...extraAction, argumentText: "detail\\s*=\\s*True", path: { join: [{ text: "{pk}/" }, ...actionPath] } },
    { ...extraAction, path: { join: actionPath } },
  ],
};
