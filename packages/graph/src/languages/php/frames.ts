import type { TraceSyntax } from "../../profile/frames";

/** A frame names the function that its line calls, so the name of the function that holds the line is in the next. */
export const phpTraces: TraceSyntax = {
  frames: [
    // #0 /app/Cart.php(12): Shop\Tax->rate()
    { pattern: /#\d+ (?<path>\S[^(\n]*\.php)\((?<line>\d+)\)(?=(?:.*\n.*?#\d+ .*?: (?<name>[^\s(]+)\()?)/gm },
    // Uncaught TypeError: … in /app/Tax.php:7
    {
      pattern:
        /\b(?:in|at) (?<path>\S+\.php)(?::| on line )(?<line>\d+)(?=(?:.*\n(?:Stack trace:|\[stacktrace\])\n#0 .*?: (?<name>[^\s(]+)\()?)/gm,
    },
  ],
  opening: /^Next /m,
  installed: /.*\/vendor\/[^/]+\/[^/]+\//,
  decoration: /.*\{closure.*/g,
};
