import type { TraceSyntax } from "../../profile/frames";

export const rubyTraces: TraceSyntax = {
  // app/cart.rb:12:in 'block in Cart#total'
  frames: [{ pattern: /(?<![^\s"[])(?<path>[^\s"[]+\.(?:rb|rake|erb)):(?<line>\d+):in [`'](?<name>[^'\n]+)'/gm }],
  installed: /.*\/gems\/[^/]+\/|.*\/lib\/ruby\/[\d.]+\//,
  decoration: /.* in |<.*>/g,
};
