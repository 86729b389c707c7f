/** The built-in frameworks. `wiring/framework.ts` says how to write one. */
import type { Framework } from "../wiring/framework";
import { express } from "./express";
import { fastapi } from "./fastapi";
import { javascriptClients } from "./javascript-clients";

export const frameworks: readonly Framework[] = [
  // JavaScript and TypeScript
  express,
  ...javascriptClients,

  // Python
  fastapi,
];
