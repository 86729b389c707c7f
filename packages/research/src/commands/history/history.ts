import { escapeLineBreaks, parsePlace, plural, someOf } from "@x/common";
import type * as z from "zod";
import { formatRange } from "../../document/spans";
import { historyOf } from "../../navigation/history/history";
import { type Commit, shortId } from "../../navigation/history/repository";
import { findTarget } from "../../navigation/history/target";
import type { OperationContext } from "../context";
import { normaliseSymbol } from "../navigate/options";
import { paragraphs, section } from "../navigate/render";
import type { Implementation } from "../operation";
import { type Paging, pageOf } from "../paging";
import type { historyInput } from "./operations";

export interface HistoryAnswer extends Paging {
  /** What was followed. A file or a folder has no lines. */
  target: { path: string; startLine?: number; endLine?: number; name?: string };
  /** Newest first. */
  commits: (Commit & { renamedFrom?: string })[];
  /** The ids of the commits that are not listed because they only changed layout. */
  reformattings: string[];
  /** Other files, and how many of the commits changed each of them too. */
  changesWith: { path: string; commits: number }[];
  unknowns: string[];
}

/** A folder has no extension, so only its slashes or dots tell it from a symbol. */
function normaliseTarget(context: OperationContext, target: string): string {
  const isPath = /[\\/]|^\.+$/.test(target) && !/\.\w+:/.test(target) && parsePlace(target).startLine === undefined;
  return isPath ? context.path(target) : normaliseSymbol(context, target);
}

export const history: Implementation<z.output<typeof historyInput>, HistoryAnswer> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const { target, name, others } = await findTarget(snapshot, normaliseTarget(context, input.target));
      if (others)
        context.notice({
          code: "several_definitions",
          message: `The name is also defined at ${others}. Give that place for its history.`,
        });
      const found = await historyOf(target, {
        root: context.root,
        snapshot,
        withCompanions: true,
        signal: context.signal,
      });
      const { items, ...paging } = pageOf(found.changes, input);
      return {
        target: "isFolder" in target ? { path: target.path || "." } : { ...target, name },
        commits: items.map(({ commit, renamedFrom }) => ({ ...commit, renamedFrom })),
        ...paging,
        reformattings: found.reformattings.map(({ id }) => id),
        changesWith: found.companions,
        unknowns: found.unknowns,
      };
    }),
  pageField: "commits",
  render({ target, commits, total, reformattings, changesWith, unknowns }) {
    const { path, startLine, endLine, name } = target;
    const place = startLine && endLine ? formatRange({ path, startLine, endLine }) : escapeLineBreaks(path);
    const rows = commits.map(({ id, date, subject, author, renamedFrom }) => [
      shortId(id),
      date,
      `${subject} (${author})${renamedFrom ? `  [moved from ${escapeLineBreaks(renamedFrom)}]` : ""}`,
    ]);
    const subject = name ? `${name} (${place})` : place;
    return paragraphs(
      section(`${plural(total, "commit")} changed ${subject}:`, rows) ??
        `No commit is known to have changed ${subject}.`,
      reformattings.length > 0 && `Left out, as only reformatting: ${someOf(reformattings.map(shortId), 8)}`,
      section(
        "Changes with:",
        changesWith.map((file) => [escapeLineBreaks(file.path), `${file.commits} of ${total}`]),
      ),
      unknowns.join("\n"),
    );
  },
};
