// Input fields that several operations share.
import * as z from "zod";

const MAX_QUERY_LENGTH = 10_000;
const MAX_PAGE_SIZE = 100_000;

/** A question, pattern or name. */
export const textField = (description: string) =>
  z.string().max(MAX_QUERY_LENGTH).regex(/\S/, "must not be empty").describe(description);

/** Spread into the input of an operation that returns a list, and answer with `pageOf`. */
export const pageFields = (defaultLimit: number) => ({
  limit: z.int().min(1).max(MAX_PAGE_SIZE).default(defaultLimit).describe("The most results to return"),
  cursor: z.string().optional().describe("Continue from an earlier answer's nextCursor"),
});

/** Spread into the input of an operation that can be narrowed, and pass `paths` through `context.path`. */
export const scopeFields = () => ({
  paths: z
    .array(z.string())
    .optional()
    .meta({ description: "Only in these files or folders", flag: "path", value: "PATH" }),
  languages: z
    .array(z.string())
    .optional()
    .meta({ description: "Only in these languages", flag: "language", value: "NAME" }),
});
