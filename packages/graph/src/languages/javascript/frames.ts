import type { TraceSyntax } from "../../profile/frames";

export const javascriptTraces: TraceSyntax = {
  frames: [
    // V8: at async Cart.total [as sum] (/app/cart.js:12:5)
    {
      pattern:
        /\bat (?:async |new )?(?<name>[^\s(]+)(?: \[as \S+\])? \((?<path>[^\n]+?)(?:\?\S*?)?:(?<line>\d+):\d+\)/gm,
    },
    { pattern: /\bat (?:async )?(?<path>\S+\.(?:[cm]?[jt]sx?|vue|svelte))(?:\?\S*?)?:(?<line>\d+):\d+/gm },
    // Firefox and Safari: total@https://shop.test/cart.js:12:5
    { pattern: /^ *(?:async\*)?(?<name>[\w$.]*)[/<]*@(?<path>\S+?)(?:\?\S*?)?:(?<line>\d+):\d+$/gm },
    // Vitest: ❯ total src/cart.ts:12:5
    { pattern: /❯ (?:(?<name>\S+) )?(?<path>\S+):(?<line>\d+):\d+/gm },
  ],
  opening: /\[cause\]:|^\s*Caused by:|^\w*Error\b/m,
  causesLast: true,
  installed: /.*\/node_modules\/(?:@[^/]+\/)?[^/]+\/|^node:/,
  decoration: /.*<anonymous>.*/g,
};
