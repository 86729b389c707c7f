import type { TraceSyntax } from "../../profile/frames";

export const csharpTraces: TraceSyntax = {
  frames: [
    // at Shop.Cart.Total(Int32 id) in C:\src\Cart.cs:line 12. With no symbols file, the place is missing.
    { pattern: /\bat (?<name>[A-Z][^\s(]*\.[^\s(]+) ?\([^()\n]*\)(?: in (?<path>.+\.cs):(?:line )?(?<line>\d+)|$)/gm },
  ],
  decoration: /(?<=>)[dbg]__.*|<>c(?:__\w+)?[.+]|`\d+|\[[\w,]+\]|\.\.c?ctor|(?<=\.)[gs]et_/g,
};
