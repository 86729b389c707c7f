import type { TraceSyntax } from "../../profile/frames";

export const pythonTraces: TraceSyntax = {
  frames: [
    // File "app/cart.py", line 12, in total
    {
      pattern: /File "(?<path>[^"\n]+)", line (?<line>\d+), in (?<name>\S+)(?=(?:\n +(?!File ")(?<code>\S.*))?)/gm,
      outermostFirst: true,
    },
    // faulthandler leaves out the second comma, and a syntax error has no function.
    { pattern: /File "(?<path>[^"\n]+)", line (?<line>\d+)(?: in (?<name>\S+))?/gm },
    // pytest: app/cart.py:12: in total
    {
      pattern: /^ *(?<path>\S+\.py):(?<line>\d+):(?: in (?<name>\S+)(?=(?:\n +(?<code>\S.*))?)| \w*$|$)/gm,
      outermostFirst: true,
    },
    // IPython names the function, and then marks the line with an arrow.
    {
      pattern:
        /^(?:File )?(?<path>\S+\.py)(?::\d+,)? in (?<name>[\w.<>]+).*(?:\n.*){0,12}?\n-*> *(?<line>\d+) +(?<code>.*)/gm,
      outermostFirst: true,
    },
  ],
  opening: /Traceback \(most recent call|^_{3,} .* _{3,}$|^Thread 0x/m,
  installed: /.*\/(?:(?:site|dist)-packages|lib\/python[\d.]*|Python\d+\/lib)\//i,
  decoration: /<\w+>/g,
};
