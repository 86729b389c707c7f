/** The stored graph with the built-in languages. Extractors are loaded only when something is to be resolved. */
import { profiles } from "../languages/profiles";
import { readerWith } from "../query/reader";
import { graphStoreWith } from "../update/store";

export const createGraphReader = () => readerWith(profiles);

export const graphStore = graphStoreWith(async () => (await import("../languages")).languages);
