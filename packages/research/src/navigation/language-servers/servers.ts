// The language servers that Cairn can use, and how to start each one safely.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { realPath } from "@x/files/disk";
import { findExecutable, outsideOf } from "@x/programs/find";

/** How to start one server for one repository. */
export interface Launch {
  args?: string[];
  env?: Record<string, string>;
  initializationOptions?: object;
  /** It could run code that the repository chooses, whatever it is told. */
  needsTrust?: boolean;
  /** The notification that says it has loaded the project. A server without one delays its answers until then. */
  ready?: { method: string; test(params: Record<string, unknown>): boolean };
}

export interface ServerKind {
  languages: readonly string[];
  /** Its program, then the arguments that make it speak on stdio. */
  command: readonly [string, ...string[]];
  launch(place: { program: string; root: string; scratch: string }): Launch;
}

/** A TypeScript that was installed with the server, or beside it. Left alone, the server loads the repository's. */
function ownTypeScript(program: string, root: string): string | undefined {
  const beside = [program, findExecutable("tsserver", root)].flatMap((path) => (path ? [realPath(path)] : []));
  for (const path of beside) {
    try {
      const found = createRequire(join(dirname(path), "index.js")).resolve("typescript/lib/tsserver.js");
      if (outsideOf(root)(found)) return found;
    } catch {
      // Not installed there.
    }
  }
  return undefined;
}

/** Each is set up to write nothing in the repository, fetch nothing and, where it can be, run nothing of it. */
export const serverKinds: readonly ServerKind[] = [
  { languages: ["python"], command: ["pyright-langserver", "--stdio"], launch: () => ({}) },
  {
    languages: ["typescript", "tsx", "javascript"],
    command: ["typescript-language-server", "--stdio"],
    launch({ program, root }) {
      const path = ownTypeScript(program, root);
      return {
        needsTrust: path === undefined,
        initializationOptions: {
          disableAutomaticTypingAcquisition: true,
          tsserver: { path, useSyntaxServer: "never" },
        },
      };
    },
  },
  {
    languages: ["go"],
    command: ["gopls"],
    launch: () => ({ env: { GOTOOLCHAIN: "local", GOPROXY: "off", GOPACKAGESDRIVER: "off", CGO_ENABLED: "0" } }),
  },
  {
    languages: ["c", "cpp"],
    command: ["clangd", "--background-index=false", "--enable-config=false", "--pch-storage=memory", "--log=error"],
    launch: () => ({}),
  },
  {
    languages: ["rust"],
    command: ["rust-analyzer"],
    launch: ({ scratch }) => ({
      needsTrust: true,
      env: { CARGO_TARGET_DIR: scratch, CARGO_NET_OFFLINE: "true", RUSTUP_AUTO_INSTALL: "0" },
      initializationOptions: {
        cargo: { buildScripts: { enable: false } },
        procMacro: { enable: false },
        checkOnSave: false,
      },
      ready: { method: "experimental/serverStatus", test: ({ quiescent }) => quiescent === true },
    }),
  },
  {
    languages: ["java"],
    command: ["jdtls"],
    launch: ({ scratch }) => ({
      needsTrust: true,
      args: ["-data", scratch],
      initializationOptions: {
        settings: {
          java: { import: { gradle: { enabled: false }, maven: { enabled: false } }, autobuild: { enabled: false } },
        },
      },
      ready: { method: "language/status", test: ({ type }) => type === "ServiceReady" },
    }),
  },
];
