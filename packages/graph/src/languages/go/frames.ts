import type { TraceSyntax } from "../../profile/frames";

export const goTraces: TraceSyntax = {
  frames: [
    // example.com/shop.(*Cart).Total(0xc000012345), and on the next line /build/cart.go:12 +0x1d
    {
      pattern:
        /^[ \t]*(?:created by )?(?<name>\S+?)(?:\([^()\n]*\)| in goroutine \d+)?\n[ \t]+(?<path>\S.*\.go):(?<line>\d+)(?: \+0x|$)/gm,
    },
    { pattern: /^[ \t]+(?<path>\S+\.go):(?<line>\d+) \+0x/gm },
  ],
  opening: /^\s*goroutine \d+/m,
  installed: /.*\/pkg\/mod\/[^@]+@[^/]+\/|.*\/(?:local\/go|lib\/go[^/]*|libexec)\/src\//,
  decoration: /\.(?:func|gowrap|deferwrap)\d+(?:\.\d+)*|\[\.\.\.\]|-fm$/g,
};
