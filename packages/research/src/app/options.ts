import type { CairnEvent } from "@x/common";
import type { Config } from "../config/schema";
import type { HostServices } from "../config/services";

/** How to open a codebase. Whatever is left out comes from the configuration files and the environment. */
export interface CodebaseOptions extends HostServices {
  /** The folder to answer about. By default, the repository around the working folder. */
  root?: string;
  /** Settings as in `.cairn.json`. They are the strongest layer. */
  config?: Config;
  /** Whether the repository's own risky settings apply. By default, what the user decided with `cairn trust`. */
  trusted?: boolean;
  /** The variables that settings and the user's configuration folder are read from. By default, `process.env`. */
  env?: Record<string, string | undefined>;
  /** Receives the progress and notices of every call that has no listener of its own. */
  onEvent?: (event: CairnEvent) => void;
}
