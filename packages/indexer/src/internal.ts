export { textInCommit } from "./git/old-text";
export { type GitArguments, type GitOptions, runGit } from "./git/run";
export { maskSecrets } from "./prepare/secrets";
