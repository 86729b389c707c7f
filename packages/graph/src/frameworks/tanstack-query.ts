import type { Framework } from "../facts/wiring/framework";

const [queries, mutations] = [
  "useQuery useSuspenseQuery useInfiniteQuery createQuery injectQuery queryOptions fetchQuery prefetchQuery ensureQueryData",
  "useMutation createMutation injectMutation",
];
const mutationFn = ["mutationFn", "mutation"];

/**
 * Many front ends send every request through TanStack Query, or through Pinia Colada, which has the same calls. A
 * mutation counts as a router, which is how `mutate` finds it through variables and the results of hooks.
 */
export const tanstackQuery: Framework = {
  name: "Query",
  languages: ["js"],
  imports: [
    ...["react", "vue", "svelte", "solid"].map((name) => `@tanstack/${name}-query`),
    "@tanstack/angular-query-experimental",
    "react-query",
    "@pinia/colada",
  ],
  sign: "\\.mutate(Async)?\\(",
  rules: [
    { is: "run", call: queries, handler: ["queryFn", "query"] },
    { is: "run", call: mutations, handler: mutationFn },
    { is: "router", call: mutations, on: [], handler: mutationFn },
    { is: "run", call: "mutate mutateAsync", receiver: ".", on: "@receiver" },
  ],
};
