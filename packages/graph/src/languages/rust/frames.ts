import type { TraceSyntax } from "../../profile/frames";

export const rustTraces: TraceSyntax = {
  frames: [
    // 3: shop::cart::Cart::total, and on the next line at ./src/cart.rs:12:5
    { pattern: /^ *\d+: +(?:0x[\da-f]+ - )?(?<name>\S.*)\n\s+at (?<path>\S.*\.rs):(?<line>\d+)/gm },
    { pattern: /panicked at (?:'.*', )?(?<path>\S+\.rs):(?<line>\d+)/gm },
    // A release build prints no places.
    { pattern: /^ *\d+: +(?:0x[\da-f]+ - )?(?<name>[\w<]\S*::.*)$/gm },
  ],
  opening: /^thread '/m,
  installed: /.*\/registry\/src\/[^/]+\/[^/]+\/|^\/rustc\/\w+\//,
  decoration: /::h[\da-f]{16}$|::\{\{?closure[^}]*\}\}?| as [^>]+|(?<=\w)<[^<>]*>/g,
};
