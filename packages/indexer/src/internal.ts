export { type GitArguments, type GitOptions, runGit } from "./git/run";
export { textInCommit } from "./prepare/old-text";
export { maskSecrets } from "./prepare/secrets";
