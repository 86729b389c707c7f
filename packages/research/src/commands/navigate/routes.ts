import { plural } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { EntryPoint, GraphView } from "@x/graph";
import type * as z from "zod";
import type { Implementation } from "../operation";
import { offsetOf, type Paging, pagingOf } from "../paging";
import type { routesInput } from "./operations";
import { at, section } from "./render";

const httpMethod = /^(get|post|put|patch|delete|head|options)$/;

export interface Route {
  /** In capitals, or `ANY`. */
  method: string;
  /** With every prefix, and its parameters as they are written. */
  route: string;
  /** Where it is registered. */
  path: string;
  line: number;
  handler?: { path: string; line: number; name: string };
  framework: string;
  middleware?: string[];
}

export interface Routes extends Paging {
  routes: Route[];
}

/** The routes that hold every word of the filter, or else those that serve it as a URL. */
async function findRoutes(graph: GraphView, filter = ""): Promise<EntryPoint[]> {
  const words = filter.toLowerCase().split(/\s+/);
  const found = (await graph.entryPoints()).filter(({ kind, method = "", name, path, handler }) => {
    const text = `${name} ${path} ${handler?.qualifiedName ?? ""}`.toLowerCase();
    // The method `POST` is not to be found in `/posts`.
    const holds = (word: string) =>
      httpMethod.test(word) ? ["ANY", word.toUpperCase()].includes(method) : text.includes(word);
    return kind === "route" && words.every(holds);
  });
  return found.length > 0 ? found : graph.entryPoints(filter);
}

export const routes: Implementation<z.output<typeof routesInput>, Routes> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const all = await findRoutes(snapshot.graph, input.filter);
      // The routes of a test's own server come last.
      all.sort((a, b) => Number(roleOf(a.path) === "test") - Number(roleOf(b.path) === "test"));
      const end = offsetOf(input) + input.limit;
      const page = all
        .slice(offsetOf(input), end)
        .map(({ method = "ANY", name, path, line, handler, framework, middleware }) => ({
          method,
          route: name,
          path,
          line,
          ...(handler && { handler: { path: handler.path, line: handler.line, name: handler.qualifiedName } }),
          framework,
          ...(middleware && { middleware }),
        }));
      return { routes: page, ...pagingOf(all.length, end) };
    }),
  shorten: (page, count) => ({ ...page, routes: page.routes.slice(0, count) }),
  render: (page, { filter }) =>
    section(
      `${plural(page.total, "route")}:`,
      page.routes.map((one) => [one.method, one.route, at(one), one.handler?.name ?? ""]),
    ) ?? (filter ? `No route matches "${filter}".` : "No routes were found."),
};
