// Compares an application's routes with its OpenAPI file, or with the list that its framework prints.
// Usage: node bench/routes.mjs [--only PATTERN] [--differences] REPOSITORY LIST
// LIST is an OpenAPI or Swagger file in JSON, or has a line such as `GET /notes/{id}` for each route.
// `routes/django-urls.py` and `routes/fastapi-routes.py` print such lists. A route of ANY method fits every method.
// `--only` compares the paths that match, for a file that describes only one part of the server.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { openIndex } from "../packages/indexer/dist/index.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, differences: { type: "boolean" } },
});
const [root, list] = positionals;
if (!list) throw new Error("Usage: node bench/routes.mjs [--only PATTERN] [--differences] REPOSITORY LIST");

const methods = /^(GET|POST|PUT|PATCH|DELETE|ANY)$/;
const parameter = /\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|\{[^}]*\}|<[^>]*>|:\w+|\*+\w*/g;

function listedIn(text) {
  if (!text.trimStart().startsWith("{")) return text.split("\n").map((line) => line.trim().split(/ +/));
  return Object.entries(JSON.parse(text).paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => [method.toUpperCase(), path]),
  );
}

/** The distinct routes, without regard to case, the names of parameters, or a slash at the end. */
function distinct(routes) {
  const shapeOf = (path) => `/${path.replace(parameter, "{}").toLowerCase().split("/").filter(Boolean).join("/")}`;
  const shapes = routes
    .filter(([method]) => methods.test(method))
    .map(([method, path]) => ({ method, path: shapeOf(path) }))
    .filter(({ path }) => new RegExp(values.only).test(path));
  return [...new Map(shapes.map((one) => [`${one.method} ${one.path}`, one])).values()];
}

function report(label, routes, others) {
  const fits = (a, b) => a.path === b.path && (a.method === b.method || a.method === "ANY" || b.method === "ANY");
  const unmatched = routes.filter((route) => !others.some((other) => fits(route, other)));
  const matched = routes.length - unmatched.length;
  console.log(`${basename(root)}: ${matched} of ${routes.length} ${label} (${(matched / routes.length).toFixed(3)})`);
  if (values.differences) for (const { method, path } of unmatched) console.log(`  ${method} ${path}`);
}

const index = await openIndex({ root });
const entries = await index.read(({ graph }) => graph.entryPoints());
await index.close();
const found = distinct(
  entries.filter(({ kind, test }) => kind === "route" && !test).map((one) => [one.method, one.name]),
);
const listed = distinct(listedIn(readFileSync(list, "utf8")));
report("listed routes are found", listed, found);
report("found routes are listed", found, listed);
