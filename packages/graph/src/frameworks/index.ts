/** The built-in frameworks. `wiring/framework.ts` says how to write one. */
import type { Framework } from "../wiring/framework";
import { express } from "./express";
import { fastapi } from "./fastapi";
import { fastify } from "./fastify";
import { hono } from "./hono";
import { javascriptClients } from "./javascript-clients";
import { nestjs } from "./nestjs";
import { nextjs } from "./nextjs";

export const frameworks: readonly Framework[] = [
  // JavaScript and TypeScript
  express,
  fastify,
  hono,
  nestjs,
  nextjs,
  javascriptClients,

  // Python
  fastapi,
];
