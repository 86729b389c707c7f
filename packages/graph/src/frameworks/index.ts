/** The built-in frameworks. `facts/wiring/framework.ts` says how to write one. */
import type { Framework } from "../facts/wiring/framework";
import { actix } from "./actix";
import { aspnet } from "./aspnet";
import { axum } from "./axum";
import { bullmq } from "./bullmq";
import { celery } from "./celery";
import { chi } from "./chi";
import { django, djangoCommands } from "./django";
import { djangoModels, djangoSignals } from "./django-signals";
import { echo } from "./echo";
import { nestEvents, nodeEmitters, unknownEmitters } from "./emitters";
import { express } from "./express";
import { fastapi } from "./fastapi";
import { fastify } from "./fastify";
import { flask } from "./flask";
import { gin } from "./gin";
import { hono } from "./hono";
import { javascriptClients } from "./javascript-clients";
import { laravel } from "./laravel";
import { mux } from "./mux";
import { nestjs } from "./nestjs";
import { nestSchedule } from "./nestjs-schedule";
import { netHttp } from "./net-http";
import { nextjs } from "./nextjs";
import { pythonClients } from "./python-clients";
import { rails } from "./rails";
import { railsBackground } from "./rails-background";
import { rocket } from "./rocket";
import { socketIoClient, socketIoServer } from "./socket-io";
import { spring } from "./spring";
import { piniaColada, tanstackQuery } from "./tanstack-query";

export const frameworks: readonly Framework[] = [
  // Jobs and events in JavaScript and Python
  bullmq,
  nodeEmitters,
  nestEvents,
  nestSchedule,
  socketIoServer,
  socketIoClient,
  unknownEmitters,
  celery,
  djangoSignals,
  djangoModels,
  djangoCommands,

  // JavaScript and TypeScript
  express,
  fastify,
  hono,
  nestjs,
  nextjs,
  javascriptClients,
  tanstackQuery,
  piniaColada,

  // Java, Kotlin, C#, Ruby and PHP
  ...spring,
  ...aspnet,
  rails,
  ...railsBackground,
  ...laravel,

  // Python
  fastapi,
  flask,
  django,
  pythonClients,

  // Go
  gin,
  echo,
  chi,
  mux,
  netHttp,

  // Rust
  axum,
  actix,
  rocket,
];
