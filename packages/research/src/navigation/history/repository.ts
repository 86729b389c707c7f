// Reads commits from git, within bounds. All that it returns was written by others, and is cleaned here.
import { join, posix } from "node:path";
import { CairnError, clip, messageOf } from "@x/common";
import { type GitArguments, maskSecrets, runGit } from "@x/indexer/internal";
import { printable } from "../../document/spans";

export const bounds = { commits: 200, bytes: 64 * 2 ** 20, seconds: 20 };
const longestBody = 2000;

/** A commit, with secrets and e-mail addresses masked. */
export interface Commit {
  id: string;
  /** The day on which it was written, as `2024-05-17`. */
  date: string;
  /** The author's name. The address is never read. */
  author: string;
  subject: string;
  /** The rest of the message, without trailers such as `Signed-off-by`. */
  body: string;
}

export interface LogEntry {
  commit: Commit;
  hasParent: boolean;
  /** What git printed after the message, such as a patch. It is not masked. */
  output: string;
}

/** The checkout that holds one folder of the codebase. It may be a submodule, or hold more than the codebase. */
export interface Checkout {
  /** Where git runs. */
  folder: string;
  isShallow: boolean;
  git(args: GitArguments): Promise<string>;
  log(args: readonly string[]): Promise<LogEntry[]>;
  /** A path as git prints it, made relative to `folder`. */
  fromFolder(printed: string): string;
  /** A path as git prints it, made relative to the root of the codebase. */
  fromRoot(printed: string): string;
}

/** History cannot be read. Its message is a sentence for the answer's unknowns. */
export class HistoryUnavailable extends Error {}

const emailAddress = /<?[\w.+%[\]-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})*\.[a-z]{2,}>?/gi;
const trailer = /^(?:[\w-]+-by|Cc|Change-Id):.*$/gim;

export const cleaned = (text: string): string =>
  printable(maskSecrets(text.replaceAll("\r", "")).replace(emailAddress, "[address]"));

/** No part of a commit can hold a NUL, so a message cannot pose as another commit. */
const format = "--pretty=tformat:%x00%H %as %P%x00%aN%x00%B%x00";
const entry = /\0([\da-f]{40,64}) (\S*) ([\da-f ]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)/g;

function parseLog(log: string): LogEntry[] {
  return [...log.matchAll(entry)].map(([, id = "", date = "", parents, author = "", message = "", output = ""]) => {
    const [subject = "", ...rest] = cleaned(message.replace(trailer, "")).trim().split("\n");
    const body = clip(rest.join("\n").trim(), longestBody);
    const commit = { id, date, author: clip(cleaned(author), 80), subject: clip(subject, 200), body };
    return { commit, hasParent: parents !== "", output };
  });
}

function reasonFor(error: unknown): string {
  if (error instanceof CairnError && error.code === "missing_dependency") return "git is not installed";
  const message = messageOf(error);
  if (/not a git repository/.test(message)) return "this is not a git checkout";
  return /single revision|unknown revision|bad revision/.test(message)
    ? "nothing has been committed"
    : cleaned(message);
}

/** Opens the checkout around a root-relative folder. All the reads from it share one limit on time. */
export async function openCheckout(root: string, relativeFolder: string, signal?: AbortSignal): Promise<Checkout> {
  const folder = join(root, relativeFolder);
  const deadline = AbortSignal.timeout(bounds.seconds * 1000);
  const options = { root, maxBytes: bounds.bytes, signal: signal ? AbortSignal.any([signal, deadline]) : deadline };
  const git = (args: GitArguments) =>
    runGit(folder, args, options).catch((cause: unknown) => {
      signal?.throwIfAborted();
      const reason = deadline.aborted ? `git took over ${bounds.seconds} seconds` : reasonFor(cause);
      throw new HistoryUnavailable(`The history is not known: ${reason.replace(/\.$/, "")}.`, { cause });
    });
  const [shallow, prefix = ""] = (
    await git(["rev-parse", "--is-shallow-repository", "--show-prefix", "--verify", "HEAD"])
  ).split("\n");
  const fromFolder = (printed: string) => posix.relative(`/${prefix}`, `/${printed}`);
  // The user's own settings must not change what is printed.
  const plain = ["--no-color", "--no-notes", "--no-relative", "--encoding=UTF-8", "--src-prefix=a/", "--dst-prefix=b/"];
  return {
    folder,
    isShallow: shallow === "true",
    git,
    log: async (args) => parseLog(await git(["log", format, ...plain, ...args])),
    fromFolder,
    fromRoot: (printed) => posix.join(relativeFolder, fromFolder(printed)),
  };
}

export const shortId = (id: string): string => id.slice(0, 10);
