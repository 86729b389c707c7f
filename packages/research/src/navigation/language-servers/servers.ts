// The language servers that Cairn can use, and how to start each one safely.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { realPath } from "@x/files/disk";
import { findExecutable, outsideOf } from "@x/programs/find";

/** How to start one server for one repository. */
export interface Launch {
  args?: string[];
  env?: Record<string, string>;
  initializationOptions?: object;
  /** It could run code that the repository chooses, whatever it is told. */
  needsTrust?: boolean;
  /** Why it cannot work here, and what to do about that. */
  obstacle?: string;
  /** The notification that says it has loaded the project. A server without one delays its answers until then. */
  ready?: { method: string; test(params: Record<string, unknown>): boolean };
}

export interface ServerKind {
  languages: readonly string[];
  /** Its program, then the arguments that make it speak on stdio. */
  command: readonly [string, ...string[]];
  launch(place: { program: string; root: string; scratch: string }): Launch;
}

/** The server program of the TypeScript that is installed for a folder. TypeScript 7 has none. */
function tsserverFor(folder: string): string | undefined {
  const candidates = createRequire(join(folder, "index.js")).resolve.paths("typescript") ?? [];
  return candidates.map((modules) => join(modules, "typescript/lib/tsserver.js")).find((path) => existsSync(path));
}

/** A TypeScript that was installed with the server, or beside it. Left alone, the server loads the repository's. */
const ownTypeScript = (program: string, root: string): string | undefined =>
  [program, findExecutable("tsserver", root)]
    .flatMap((path) => (path && tsserverFor(dirname(realPath(path)))) ?? [])
    .find(outsideOf(root));

const noTsserver =
  "it needs tsserver.js, which TypeScript 7 does not have, and no other TypeScript was found. Install typescript@6 beside it";

const offlineImporter = { enabled: true, offline: { enabled: true } };

/** As far as it can be, each is set up to write nothing in the repository, fetch nothing and run nothing of it. */
export const serverKinds: readonly ServerKind[] = [
  { languages: ["python"], command: ["pyright-langserver", "--stdio"], launch: () => ({}) },
  {
    languages: ["typescript", "tsx", "javascript"],
    command: ["typescript-language-server", "--stdio"],
    launch({ program, root }) {
      const path = ownTypeScript(program, root);
      const lacksTsserver = basename(program).startsWith("typescript-language-server") && !path && !tsserverFor(root);
      return {
        obstacle: lacksTsserver ? noTsserver : undefined,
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
      args: ["--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false", "-data", scratch],
      initializationOptions: {
        settings: {
          // Beside a pom.xml or a Gradle file, jdtls makes no project of its own, and so would see each file alone.
          // Its importers must therefore run. They evaluate the build, which is why it needs trust.
          java: { import: { gradle: offlineImporter, maven: offlineImporter }, autobuild: { enabled: false } },
        },
      },
      ready: { method: "language/status", test: ({ type }) => type === "ServiceReady" },
    }),
  },
];
