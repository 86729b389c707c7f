import { CairnError, isWithin, parsePlace, plural, someOf } from "@x/common";
import type { Snapshot } from "@x/indexer";
import { findDefinitions } from "../definitions";
import type { HistoryTarget } from "./history";

/** What a spelling means: an indexed file or folder, some lines of a file, or a symbol. `others` also have its name. */
export async function findTarget(
  snapshot: Snapshot,
  spelling: string,
): Promise<{ target: HistoryTarget; name?: string; others?: string }> {
  const { path, startLine, endLine = startLine } = parsePlace(spelling);
  const files = await snapshot.files();
  const file = files.find((each) => each.path === path);
  if (file && startLine !== undefined && endLine !== undefined) {
    if (startLine >= 1 && startLine <= Math.min(endLine, file.lines))
      return { target: { path, startLine, endLine: Math.min(endLine, file.lines) } };
    throw new CairnError("invalid_input", `${path} has ${plural(file.lines, "line")}. Name lines that it has.`, {
      value: spelling,
    });
  }
  if (file || files.some((each) => isWithin(each.path, [path]))) return { target: { path, isFolder: !file } };
  const [first, ...rest] = (await findDefinitions(snapshot, spelling)).definitions;
  if (!first)
    throw new CairnError("not_found", `${spelling} is not a symbol, file or folder of the index.`, { value: spelling });
  const others =
    rest.length > 0
      ? someOf(
          rest.map((each) => `${each.path}:${each.startLine}-${each.endLine}`),
          4,
        )
      : undefined;
  if (first.kind === "file") return { target: { path: first.path, isFolder: false }, others };
  return {
    target: { path: first.path, startLine: first.startLine, endLine: first.endLine },
    name: first.qualifiedName,
    others,
  };
}
