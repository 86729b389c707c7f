/** An application in which nearly every line decides where a request lands, for the test that updates equal a build. */
export const applicationProject = `
  //- package.json
  { "dependencies": {
  "express": "*"
  } }
  //- paths.ts
  export const api = "/api";
  export const paths = { note: (id) => \`\${api}/notes/\${id}\` };
  //- client.ts
  import { api, paths } from "./paths";
  export function send(path) { return fetch(api + path); }
  export function read() { return fetch(paths.note(1)); }
  //- page.ts
  import { send } from "./client";
  export function latest() { send("/notes/latest"); }
  export function health() { send("/health"); }
  //- health.js
  exports.addHealth = (app) => { app.get("/api/health", () => {}); };
  //- proxy.js
  const express = require("express");
  const { addHealth } = require("./health");
  addHealth(express());
  //- main.py
  from fastapi import FastAPI
  from notes import router
  app = FastAPI()
  app.include_router(router, prefix="/api")
  //- notes.py
  from fastapi import APIRouter
  router = APIRouter(prefix="/notes")
  @router.get("/latest")
  def newest(): pass
  @router.get("/{key}")
  def show(key): pass`;
