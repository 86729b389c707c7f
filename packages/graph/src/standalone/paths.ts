/** Brings the many spellings of a path to one. A graph may be built on one platform from the paths of another. */
import { posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CairnError, messageOf, type Notice } from "@x/common";

const isAbsolute = (path: string) => /^(\/|[A-Z]:\/)/.test(path);

function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url, { windows: /^file:\/\/(\/[a-z](:|%3A)|(?!localhost\/)[^/])/i.test(url) });
  } catch (cause) {
    throw new CairnError("invalid_input", `${url} is not the URL of a file: ${messageOf(cause)}`, {
      value: url,
      cause,
    });
  }
}

function tidy(written: string): string {
  const path = /^file:\/\//i.test(written) ? pathOfUrl(written) : written;
  const slashed = path.replaceAll("\\", "/").replace(/^[a-z]:\//, (drive) => drive.toUpperCase());
  return posix.normalize(slashed).replace(/(?<=[^:])\/$/, "");
}

/** A relative root starts from the current folder. */
export const normalRoot = (root: string): string => (isAbsolute(tidy(root)) ? tidy(root) : tidy(resolve(root)));

/** The path as answers give it: with `/`, with no `.` or needless `..`, and relative to the root if there is one. */
export function normalPath(written: string, root: string | undefined): string {
  const path = tidy(written);
  if (root === undefined) return path;
  return posix.relative(`/${root}`, `/${isAbsolute(path) ? path : `${root}/${path}`}`) || ".";
}

/** What a file is known by. The resolver takes every path for a relative one, so it is given no leading slash. */
export const keyOfPath = (normal: string): string => normal.replace(/^\//, "");

/** Warns of paths between which imports may not be followed. */
export function pathNotices(paths: readonly string[]): Notice[] {
  const notices: Notice[] = [];
  const [absolute, relative] = [paths.find(isAbsolute), paths.find((path) => !isAbsolute(path))];
  if (absolute && relative) {
    const message = `Some paths are absolute (${absolute}) and some are not (${relative}), so edges between them may be missing. Pass "root".`;
    notices.push({ code: "mixed_paths", message });
  }
  const outside = paths.find((path) => path.startsWith("../"));
  if (outside) {
    const message = `${outside} is outside the root, so edges to it may be missing. Start all paths from a folder that holds every file.`;
    notices.push({ code: "outside_root", message });
  }
  return notices;
}
