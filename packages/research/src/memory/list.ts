import { compareText } from "@x/common";
import type * as z from "zod";
import type { Implementation } from "../operations/operation";
import { type Paging, pageOf } from "../operations/paging";
import { termsOf } from "../report/snippet";
import { readFindings } from "./findings";
import { hasCheckout } from "./folder";
import { type Memory, readNotes } from "./notes";
import type { listInput } from "./operations";
import { overlap } from "./recall";
import { noCheckout, renderMemory } from "./render";

const newestFirst = (a: Memory, b: Memory) => compareText(b.created ?? "", a.created ?? "");

const cites = ({ citations }: Memory, folder: string) =>
  folder === "" || citations.some(({ path }) => `${path}/`.startsWith(`${folder}/`));

export const list: Implementation<z.output<typeof listInput>, Paging & { memories: Memory[] }> = {
  run: (context, { query, kind, path, stale, ...page }) =>
    context.read(async (snapshot) => {
      if (!(await hasCheckout(context, snapshot)))
        context.notice(`${noCheckout} Only this process's findings are listed.`);
      const notes = kind === "finding" ? [] : await readNotes(context, snapshot);
      const findings = kind === undefined || kind === "finding" ? await readFindings(context, snapshot) : [];
      const folder = path === undefined ? "" : context.path(path);
      const terms = query === undefined ? undefined : termsOf(await snapshot.search.termFrequencies(query));
      const scoreOf = (memory: Memory) => (terms ? overlap(memory, terms) : 1);
      const matching = [...notes.sort(newestFirst), ...findings.sort(newestFirst)]
        .filter((memory) => memory.kind === (kind ?? memory.kind) && (!stale || memory.state === "stale"))
        .filter((memory) => cites(memory, folder) && scoreOf(memory) > 0)
        .sort((a, b) => scoreOf(b) - scoreOf(a));
      const { items, ...paging } = pageOf(matching, page);
      return { memories: items, ...paging };
    }),
  render: ({ memories }) => memories.map(renderMemory).join("\n\n") || "No notes or findings match.",
};
