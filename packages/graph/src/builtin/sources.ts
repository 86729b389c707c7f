/** Extraction and resolution with the built-in languages. Importing this file loads all of their extractors. */
import { type GraphSource, prepareWith } from "../facts/prepare";
import { languages } from "../languages";
import { resolveWith } from "../resolve/resolve-sources";

export const prepareGraphFile = (source: GraphSource) => prepareWith(languages, source);

export const resolveSources = (files: readonly { path: string; text: string }[]) => resolveWith(languages, files);
