import type { Framework, Selector } from "../facts/wiring/framework";
import { hole } from "../facts/wiring/wire";
import { viewMethods } from "./python-views";
import { rewritten, text, wordsByHeading } from "./texts";

/** Drops a pattern's anchors, and an unknown start, which is the folder that a site is configured to be served from. */
const path: Selector = { replace: `^\\^|\\$$|^${hole}/?`, with: "", of: [0, "route"] };
const urls = { call: "path re_path url", receiver: "^(urls)?$", on: [], arguments: 2 };
const includes = ", (include\\(|[\\w.]+\\.urls\\b)";

const route = { is: "route", ...urls, path, key: "name", handler: [1, "view"], ...viewMethods } as const;

const onList = { path: "/", name: "[basename]-list" };
const onItem = { path: "{[lookup]}/", name: "[basename]-detail" };
const actions = [
  { action: "list", method: "GET", ...onList },
  { action: "create", method: "POST", ...onList },
  { action: "retrieve", method: "GET", ...onItem },
  { action: "update", method: "PUT", ...onItem },
  { action: "partial_update", method: "PATCH", ...onItem },
  { action: "destroy", method: "DELETE", ...onItem },
];
/** Without a `basename`, routes are named after the model, and a view set nearly always is too. */
const tokens = {
  "[lookup]": { member: "lookup_field", of: "@class" },
  "{}": text("{pk}"),
  "[basename]": rewritten("@className", ["ViewSet$", "\\L"]),
};

const base = (names: string) => `\\(.*\\b(${names})\\b`;
const forms = "(Form|Create|Update|Delete|Login|Password(Change|Reset|ResetConfirm))View";

/** The methods and actions that a class inherits from the generic views of Django and REST framework. */
const provides = wordsByHeading({
  get: base(
    `${forms}|(Template|List|Detail|Redirect|\\w*Archive\\w*|Password\\w+(Done|Complete))View|(List|Retrieve)\\w*APIView`,
  ),
  post: base(`${forms}|LogoutView|(List)?CreateAPIView`),
  put: base("(Retrieve)?Update(Destroy)?APIView"),
  patch: base("(Retrieve)?Update(Destroy)?APIView"),
  delete: base("DeleteView|(Retrieve)?(Update)?DestroyAPIView"),
  list: base("(ReadOnly)?ModelViewSet|ListModelMixin"),
  retrieve: base("(ReadOnly)?ModelViewSet|RetrieveModelMixin"),
  create: base("ModelViewSet|CreateModelMixin"),
  update: base("ModelViewSet|UpdateModelMixin"),
  partial_update: base("ModelViewSet|UpdateModelMixin"),
  destroy: base("ModelViewSet|DestroyModelMixin"),
});

/** A view set has routes only once a router registers it. A list in `on` asks for that proof. */
const inViewSet = { is: "route", on: { all: ["@class", "@class"] }, tokens } as const;
const extraAction = {
  ...inViewSet,
  annotation: "action",
  method: ["methods", { text: "GET" }],
  key: { join: [text("[basename]-"), ["url_name", rewritten("@bearerName", ["_", "-"])]] },
};
const actionPath = [["url_path", "@bearerName"], { text: "/" }];

/** Django, with the routers and view sets of Django REST framework. */
export const django: Framework = {
  name: "Django",
  languages: ["python"],
  imports: ["django.urls", "django.conf.urls", "django.views", "django.contrib.auth", "rest_framework"],
  sign: "^urlpatterns\\b|^class .*ViewSet\\b",
  rules: [
    { is: "mount", ...urls, argumentText: includes, prefix: path, child: 1 },
    { ...route, argumentText: "\\.as_view\\(\\s*\\{", renamed: { argument: 0, of: 1 } },
    { ...route, argumentText: `(?<![^])(?![^]*${includes})` },
    {
      is: "mount",
      call: "include",
      on: [],
      child: { all: [{ member: "urlpatterns", of: { all: [{ module: 0 }, 0] } }, 0] },
    },
    { is: "router", call: "DefaultRouter SimpleRouter", on: [] },
    {
      is: "mount",
      call: "register",
      receiver: "[rR]outer",
      prefix: [0, "prefix"],
      child: [1, "viewset"],
      tokens: { "[basename]": [2, "basename"] },
    },
    { ...inViewSet, declaration: ".", bearerKind: "class", heading: "ViewSet\\b", actions, onlyDefined: true },
    { is: "describe", declaration: ".", bearerKind: "class", when: provides, provides },
    { is: "describe", annotation: "require_GET require_POST", method: "@name" },
    { is: "describe", annotation: "require_safe", method: { all: [text("GET"), text("HEAD")] } },
    { is: "describe", annotation: "require_http_methods api_view", method: [0, "http_method_names", text("GET")] },
    {
      is: "describe",
      annotation: "login_required permission_required staff_member_required user_passes_test",
      middleware: "@name",
    },
    { ...extraAction, argumentText: "detail\\s*=\\s*True", path: { join: [text(onItem.path), ...actionPath] } },
    { ...extraAction, path: { join: actionPath } },
  ],
};

/** A management command is named after its file. */
export const djangoCommands: Framework = {
  name: "Django",
  languages: ["python"],
  files: "(^|/)management/commands/(?!_)\\w+\\.py$",
  sign: "^class Command\\b",
  rules: [
    {
      is: "listen",
      kind: "command",
      declaration: "^handle$",
      inClass: "^class Command\\b",
      key: rewritten("@file", [".*/|\\.py$", ""]),
    },
  ],
};
