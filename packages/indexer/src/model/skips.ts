/** Why a file or folder is left out of the index. Codes are stored, so one is never renamed. */
export type SkipCode =
  | "binary"
  | "too_large"
  | "unreadable"
  | "processing_failed"
  | "secret"
  | "excluded"
  | "link"
  | "invalid_name"
  | "not_a_file"
  | "installed_packages"
  | "empty_submodule"
  | "other_worktree"
  | "ignored_repository";

/** A caveat about a file that is indexed. */
export type NoteCode =
  "guessed_encoding" | "masked_secrets" | "generated" | "minified" | "no_syntax_tree" | "extraction_failed";

export interface Skip {
  code: SkipCode;
  /** For people to read. */
  reason: string;
}

/** The reasons that more than one step of indexing gives. */
export const skips = {
  binary: { code: "binary", reason: "binary" },
  installedPackages: {
    code: "installed_packages",
    reason: "installed packages; name the folder in `include` to index it",
  },
  unreadable: (errorCode: string | undefined) => ({ code: "unreadable", reason: `could not be read (${errorCode})` }),
  failed: (cause: string) => ({ code: "processing_failed", reason: `could not be processed: ${cause}` }),
} satisfies Record<string, Skip | ((detail: string) => Skip)>;

/** Whether the file may hold text that the user expects to be searched, so that answers must mention its absence. */
export const isGap = (code: string | undefined): boolean =>
  (["too_large", "unreadable", "processing_failed"] satisfies SkipCode[]).some((gap) => gap === code);
