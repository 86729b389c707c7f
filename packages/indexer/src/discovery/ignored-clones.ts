import { readdirSync } from "node:fs";
import { join } from "node:path";
import { enclosingRepository, foldersIgnoredByGit, isRepository } from "../git/repository";
import { globalRules } from "./ignore-rules";
import { ownFolder, walk } from "./walk";

/** An ignored folder with more entries than this holds packages or build output, not clones. */
const maxEntries = 200;

async function ignoredFolders(root: string): Promise<string[]> {
  if (enclosingRepository(root)) return foldersIgnoredByGit(root);
  const folders: string[] = [];
  walk(root, "", await globalRules(root), { folder: () => true, ignoredFolder: (path) => folders.push(path) });
  return folders;
}

function withChildren(root: string, folder: string): string[] {
  try {
    const children = readdirSync(join(root, folder));
    return [folder, ...(children.length > maxEntries ? [] : children.map((name) => `${folder}/${name}`))];
  } catch {
    return [];
  }
}

/** Repositories in, or directly below, an ignored folder. Some users expect them in the index, so status names them. */
export async function findIgnoredClones(root: string): Promise<string[]> {
  const folders = (await ignoredFolders(root)).filter((path) => path !== "." && !ownFolder.test(path));
  const candidates = new Set(folders.flatMap((folder) => withChildren(root, folder)));
  return [...candidates].filter((path) => isRepository(join(root, path)));
}
