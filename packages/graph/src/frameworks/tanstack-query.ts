import type { Framework, Rule } from "../facts/wiring/framework";

const queries =
  "useQuery useSuspenseQuery useInfiniteQuery createQuery injectQuery queryOptions fetchQuery prefetchQuery ensureQueryData";
const mutations = "useMutation createMutation injectMutation";
const sign = "\\.mutate(Async)?\\(";

/** A mutation counts as a router, which is how `mutate` finds it through variables and the results of hooks. */
const rulesFor = (query: string, mutation: string): Rule[] => [
  { is: "run", call: queries, when: query, handler: query },
  { is: "run", call: mutations, when: mutation, handler: mutation },
  { is: "router", call: mutations, when: mutation, on: [], handler: mutation },
  { is: "run", call: "mutate mutateAsync", receiver: ".", on: "@receiver" },
];

/** Many front ends send every request through one of these two, which differ only in the names of their fields. */
export const tanstackQuery: Framework = {
  name: "TanStack Query",
  languages: ["js"],
  imports: [
    ...["react", "vue", "svelte", "solid"].map((name) => `@tanstack/${name}-query`),
    "@tanstack/angular-query-experimental",
    "react-query",
  ],
  sign,
  rules: rulesFor("queryFn", "mutationFn"),
};

export const piniaColada: Framework = {
  name: "Pinia Colada",
  languages: ["js"],
  imports: ["@pinia/colada"],
  sign,
  rules: rulesFor("query", "mutation"),
};
