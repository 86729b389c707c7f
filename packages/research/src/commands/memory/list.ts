import { compareText } from "@x/common";
import { weighTerms } from "@x/search/internal";
import type * as z from "zod";
import { readFindings } from "../../memory/findings";
import { hasCheckout } from "../../memory/folder";
import { type Memory, readNotes } from "../../memory/notes";
import { overlap } from "../../memory/recall";
import type { Implementation } from "../operation";
import { type Paging, pageOf } from "../paging";
import type { listInput } from "./operations";
import { memoryOptions } from "./options";
import { noCheckout, renderMemory } from "./render";

const newestFirst = (a: Memory, b: Memory) => compareText(b.created ?? "", a.created ?? "");

const cites = ({ citations }: Memory, folder: string) =>
  folder === "" || citations.some(({ path }) => `${path}/`.startsWith(`${folder}/`));

export const list: Implementation<z.output<typeof listInput>, Paging & { memories: Memory[] }> = {
  run: (context, { query, kind, path, stale, ...page }) =>
    context.read(async (snapshot) => {
      if (!(await hasCheckout(memoryOptions(context), snapshot)))
        context.notice({ code: "no_checkout", message: `${noCheckout} Only this process's findings are listed.` });
      const notes = kind === "finding" ? [] : await readNotes(memoryOptions(context), snapshot);
      const findings =
        kind === undefined || kind === "finding" ? await readFindings(memoryOptions(context), snapshot) : [];
      const folder = path === undefined ? "" : context.path(path);
      const terms = query === undefined ? undefined : weighTerms(await snapshot.search.termFrequencies(query));
      const scoreOf = (memory: Memory) => (terms ? overlap(memory, terms) : 1);
      const matching = [...notes.sort(newestFirst), ...findings.sort(newestFirst)]
        .filter((memory) => memory.kind === (kind ?? memory.kind) && (!stale || memory.state === "stale"))
        .filter((memory) => cites(memory, folder) && scoreOf(memory) > 0)
        .sort((a, b) => scoreOf(b) - scoreOf(a));
      const { items, ...paging } = pageOf(matching, page);
      return { memories: items, ...paging };
    }),
  pageField: "memories",
  render: ({ memories }) => memories.map(renderMemory).join("\n\n") || "No notes or findings match.",
};
