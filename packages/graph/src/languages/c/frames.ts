import type { TraceSyntax } from "../../profile/frames";

export const cTraces: TraceSyntax = {
  frames: [
    // gdb: #1  0x0000555 in Cart::total (this=0x0) at src/cart.cc:12
    { pattern: /^ *#\d+ +(?:0x[\da-f]+ in )?(?<name>[^\s(]+).*\)\s+at (?<path>\S+):(?<line>\d+)/gm },
    // Sanitizers: #1 0x4f5a in Cart::total(int) /src/cart.cc:12:5
    { pattern: /^ *#\d+ +(?:0x[\da-f]+ in )?(?<name>[^\s(]+).*? (?<path>\S+\.[ch]\w{0,2}):(?<line>\d+)/gm },
    // lldb: frame #1: 0x0001 shop`total(id=1) at cart.c:12:5
    { pattern: /frame #\d+: \S+ [^`\n]+`(?<name>[^\s(]+).* at (?<path>\S+?):(?<line>\d+)/gm },
    // Valgrind: by 0x4005: total (cart.c:12)
    { pattern: /(?:at|by) 0x[\dA-F]+: (?<name>[^\s(]+).* \((?<path>[^\s:]+):(?<line>\d+)\)/gm },
  ],
  opening: /^\s*#0 |frame #0:| at 0x/m,
  installed: /^\/usr\/(?:include|lib)\/|.*\/sysdeps\//,
  decoration: /<.*|\.(?:isra|part|cold|constprop)\b.*/g,
};
