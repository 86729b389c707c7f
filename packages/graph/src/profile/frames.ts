/** One way in which a runtime or a tool prints a frame of a stack trace. */
export interface FrameFormat {
  /**
   * A global, multi-line pattern. Its named groups are all optional: `path`, `line`, the function's `name`, the `code`
   * of that line, and a dotted `package` that stands for the folders of `path`.
   */
  pattern: RegExp;
  /** The frame that failed is printed last. */
  outermostFirst?: boolean;
}

/** How the stack traces of one language look. */
export interface TraceSyntax {
  /** Where several formats match one line, the first is used. */
  frames: readonly FrameFormat[];
  /** Matches a line that starts another trace, such as that of a cause or of another thread. */
  opening?: RegExp;
  /** The trace of a cause is printed after that of the error which wraps it. */
  causesLast?: boolean;
  /** Matches a path up to the end of the folder in which a library or the runtime is installed. */
  installed?: RegExp;
  /** A global pattern for what compilers and runtimes add to a function's name, as they do for a closure. */
  decoration?: RegExp;
}
