export { findExecutable, foldersOnPath, isOutside } from "./git/executable";
export { type GitOptions, runGit } from "./git/run";
