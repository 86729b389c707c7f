import { existsSync, lstatSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CairnError, messageOf } from "@x/common";
import { realPath, within } from "@x/files/disk";

/** What every page of Cairn's has: a policy that loads nothing, and its own name. */
const ownPage = /^<!doctype html>.{0,400}content="default-src 'none';.*Cairn/s;

/** Whether the path, or a folder on the way to it, is a link that the repository could have brought. */
function passesLinkIn(root: string, path: string): boolean {
  for (let at = path; at !== dirname(at); at = dirname(at)) {
    const isLink = lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink();
    if (isLink && within(root, realPath(dirname(at))) !== undefined) return true;
  }
  return false;
}

function holdsOtherText(path: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const text = readFileSync(path, "utf8");
  return text !== "" && !ownPage.test(text);
}

/** Writes a report's page. It may replace an earlier page, but no other file, and follows no link of the repository. */
export function writePageFile(file: string, page: string, { root, cwd }: { root: string; cwd: string }): void {
  const path = resolve(cwd, file);
  try {
    if (passesLinkIn(root, path)) throw new Error("it is a link, or lies behind one");
    if (holdsOtherText(path)) throw new Error("it exists, and is not a page that Cairn wrote");
    writeFileSync(path, page);
  } catch (cause) {
    const message = `Could not write ${file}: ${messageOf(cause)}. Name another file.`;
    throw new CairnError("invalid_input", message, { value: file, cause });
  }
}
