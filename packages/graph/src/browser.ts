// The package as a bundler for browsers sees it. Building a graph needs Node, and walking a host's own edges does not.
export { CairnError } from "@x/common";
export { trace } from "./walk/trace";
