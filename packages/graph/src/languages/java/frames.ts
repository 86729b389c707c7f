import type { TraceSyntax } from "../../profile/frames";

/** Every language of the JVM prints these, Kotlin included. */
export const jvmTraces: TraceSyntax = {
  frames: [
    // at app//com.shop.Cart.total(Cart.java:12)
    {
      pattern:
        /\bat (?:[\w.@-]*\/){0,2}(?<package>(?:[a-z_]\w*\.)*)(?<name>[\w$]+\.[\w$<>-]+)\((?:(?<path>[\w$-]+\.\w+)(?::(?<line>\d+))?|Unknown Source)\)/gm,
    },
  ],
  opening: /^\s*Caused by:/m,
  causesLast: true,
  decoration: /lambda\$|access\$|\$(?:\d+|default|lambda[-$]?\d*|suspendImpl)|\.(?:<\w+>|invoke(?:Suspend)?)$/g,
};
