import { decodeText } from "@x/chunker";
import { isSecretFile } from "../discovery/secret-files";
import { type GitOptions, runGit, runGitForBytes } from "../git/run";
import { isPrivateKey, maskSecrets } from "./secrets";

/**
 * A file's text in a commit, as the index would hold it: decoded, and with keys masked. `path` is relative to `folder`.
 * It is undefined when the commit has no such file, or the file is binary, a link or a credential file.
 */
export async function textInCommit(
  folder: string,
  { commit, path }: { commit: string; path: string },
  options?: GitOptions,
): Promise<string | undefined> {
  if (isSecretFile(path)) return undefined;
  const entry = await runGit(folder, ["ls-tree", "-z", "--end-of-options", commit, `./${path}`], options);
  const blob = /^100\d+ blob (\w+)/.exec(entry)?.[1];
  const text = blob && decodeText(await runGitForBytes(folder, ["cat-file", "blob", blob], options))?.text;
  return text === undefined || isPrivateKey(text) ? undefined : maskSecrets(text);
}
