export { findExecutable, foldersOnPath, isOutside } from "./git/executable";
export { type GitOptions, gitCall, runGit } from "./git/run";
