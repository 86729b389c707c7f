export { createGraphReader, type GraphReader } from "./store/reader";
