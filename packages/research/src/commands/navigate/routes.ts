import { plural } from "@x/common";
import type * as z from "zod";
import { findRoutes } from "../../navigation/application";
import type { Implementation } from "../operation";
import { offsetOf, type Paging, pagingOf } from "../paging";
import type { routesInput } from "./operations";
import { at, paragraphs, section } from "./render";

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
  /** How many routes were left out because tests declare them for their own servers. */
  inTests?: number;
}

/** A handler that is written in place is named after its route, which the line shows already. */
const handlerOf = ({ handler }: Route) => (handler?.name.includes(" ") ? "(inline)" : (handler?.name ?? ""));

export const routes: Implementation<z.output<typeof routesInput>, Routes> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const found = await findRoutes(snapshot.graph, input.filter);
      const all = input.tests ? found : found.filter(({ test }) => !test);
      const inTests = found.length - all.length;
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
      return { routes: page, ...(inTests > 0 && { inTests }), ...pagingOf(all.length, end) };
    }),
  shorten: (page, count) => ({ ...page, routes: page.routes.slice(0, count) }),
  render: (page, { filter }) =>
    paragraphs(
      section(
        `${plural(page.total, "route")}:`,
        page.routes.map((one) => [one.method, one.route, at(one), handlerOf(one)]),
      ) ?? (filter ? `No route matches "${filter}".` : "No routes were found."),
      page.inTests ? `Left out: ${plural(page.inTests, "route")} in tests.` : undefined,
    ),
};
