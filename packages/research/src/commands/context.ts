import type { Notice, TaskOptions, Wording } from "@x/common";
import type { CodeIndex, Snapshot } from "@x/indexer";
import type { TextModel } from "@x/providers";
import type { LoadedConfig } from "../config/load";
import type { ModelRole } from "../config/roles";
import type { Config } from "../config/schema";
import type { Document } from "../document/types";

export interface Closable {
  close(): Promise<void> | void;
}

/** What one call of an operation works with. It is also that call's `TaskOptions`. */
export interface OperationContext extends TaskOptions {
  /** Absolute, with links resolved. */
  root: string;
  /** The folder that the user's own file arguments, such as a report to verify, are relative to. */
  cwd: string;
  /** All layers merged. The risky settings of a repository that is not trusted are already left out. */
  config: Config;
  /** Whether the user has agreed to run this repository's code and settings. */
  trusted: boolean;
  /** Where the configuration came from. */
  settings: LoadedConfig;
  index(): Promise<CodeIndex>;
  /** Runs `use` on a snapshot of the current generation. Its notices, number and commit go into the answer. */
  read<Result>(use: (snapshot: Snapshot) => Promise<Result>, options?: { vectors?: boolean }): Promise<Result>;
  /** Like `read`, for rows that are produced only as fast as they are consumed. */
  stream<Row>(produce: (snapshot: Snapshot) => AsyncIterable<Row>): AsyncIterable<Row>;
  /** The model for a role, made on first use, or undefined when none is configured. */
  model(role: ModelRole): Promise<TextModel | undefined>;
  /** Tells the user something. It is sent as an event, and listed once in the answer's `notices`. */
  notice(notice: Notice): void;
  /** The app's words for advice, for text that is written during the call. Notices and errors are worded for you. */
  wording: Wording;
  /** Offers the document that the answer's Markdown was rendered from. It is not part of the JSON. */
  offerDocument(document: Document): void;
  /** Makes any form of a path root-relative, with `/`. The root is `""`; a path outside it is an error. */
  path(spelling: string): string;
  /** Something that outlives the call, such as a language server: opened once for each key, closed with the codebase. */
  resource<Resource extends Closable>(key: string, open: () => Resource | Promise<Resource>): Promise<Resource>;
}
