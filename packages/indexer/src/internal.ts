export { gitCall } from "./discovery/git-call";
