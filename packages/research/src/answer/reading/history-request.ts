// The request for the commits that changed something. The model is sent no author's name or address.
import { clip, plural } from "@x/common";
import { oneLine } from "../../document/spans";
import { historyOf } from "../../navigation/history/history";
import { shortId } from "../../navigation/history/repository";
import { findTarget } from "../../navigation/history/target";
import type { Found, ReadContext, ReadRequest } from "./types";

const mostCommits = 12;
const longestBody = 240;

export async function findHistory(
  { snapshot, scope, root, signal }: ReadContext,
  request: ReadRequest,
): Promise<Found> {
  if (root === undefined) return { listing: ["The history is not known."] };
  const [file = "", ...rest] = request.target.split(":");
  const { target } = await findTarget(snapshot, [scope.filesNamed(file)[0] ?? file, ...rest].join(":"));
  if (!scope.files.has(target.path))
    return { listing: ["Name one of the files that can be read, or a symbol in one."] };
  const { changes, unknowns } = await historyOf(target, { root, snapshot, signal });
  const listing = changes
    .slice(0, mostCommits)
    .map(({ commit: { id, date, subject, body } }) =>
      oneLine(`${shortId(id)} ${date} ${subject} ${clip(body, longestBody)}`),
    );
  if (changes.length > mostCommits)
    listing.push(`And ${plural(changes.length - mostCommits, "older commit")}. Name fewer lines.`);
  return { listing: [...listing, ...unknowns] };
}
