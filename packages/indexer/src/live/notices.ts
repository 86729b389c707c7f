import { CairnError, messageOf, type Notice } from "@x/common";
import type { Head } from "../generations/head";
import { isFromThisVersion } from "../generations/stores";

/** An error that the work can go on without, as a notice. It keeps the error's advice. */
export const noticeOf = (code: string, error: unknown, lead = ""): Notice => ({
  code,
  message: lead + messageOf(error),
  ...(error instanceof CairnError && error.advice && { advice: error.advice }),
});

export const olderGenerationNotice = ({ generation }: Head, cause: CairnError): Notice =>
  noticeOf(
    "older_generation",
    cause,
    `This answer is from generation ${generation}, which may be older than the disk. `,
  );

export function sharedIndexNotices({ commit, generation, fingerprint }: Head): Notice[] {
  const version = commit ? `commit ${commit.slice(0, 12)}` : `generation ${generation}`;
  const source = {
    code: "shared_index",
    message: `This answer is from the shared index at ${version}, not from local files.`,
  };
  const message = "Another version of Cairn built it, so answers may be incomplete. Run the same version here.";
  return isFromThisVersion(fingerprint) ? [source] : [source, { code: "other_version", message }];
}

export function gapNotices({ gaps: { count, first } }: Head): Notice[] {
  if (count === 0) return [];
  const [code, named] = ["files_not_searched", `Not searched: ${first.join(", ")}`];
  if (count === first.length) return [{ code, message: `${named}.` }];
  const advice = { purpose: "list them all", operation: "status" };
  return [{ code, message: `${named}, and ${count - first.length} more.`, advice }];
}
