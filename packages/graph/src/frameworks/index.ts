/** The built-in frameworks. `wiring/framework.ts` says how to write one. */
import type { Framework } from "../wiring/framework";
import { aspnet } from "./aspnet";
import { bullmq } from "./bullmq";
import { celery } from "./celery";
import { djangoSignals } from "./django-signals";
import { nestEvents, nodeEmitters } from "./emitters";
import { express } from "./express";
import { fastapi } from "./fastapi";
import { fastify } from "./fastify";
import { hono } from "./hono";
import { javascriptClients } from "./javascript-clients";
import { laravel } from "./laravel";
import { nestjs } from "./nestjs";
import { nestSchedule } from "./nestjs-schedule";
import { nextjs } from "./nextjs";
import { rails } from "./rails";
import { socketIoClient, socketIoServer } from "./socket-io";
import { spring } from "./spring";

export const frameworks: readonly Framework[] = [
  // Jobs and events in JavaScript and Python
  bullmq,
  nodeEmitters,
  nestEvents,
  nestSchedule,
  socketIoServer,
  socketIoClient,
  celery,
  djangoSignals,

  // JavaScript and TypeScript
  express,
  fastify,
  hono,
  nestjs,
  nextjs,
  javascriptClients,

  // Java, Kotlin, C#, Ruby and PHP
  ...spring,
  ...aspnet,
  ...rails,
  ...laravel,

  // Python
  fastapi,
];
