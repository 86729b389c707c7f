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
  def show(key): pass
  //- urls.py
  from django.urls import path
  from notes import show
  urlpatterns = [
  path("pages/<key>/", show, name="page"),
  ]
  //- test_pages.py
  from django.urls import reverse
  def test_page(client): client.get(reverse("page"))
  //- bus.py
  from django.dispatch import Signal
  saved = Signal()
  def save(): saved.send(sender=None)
  //- audit.py
  from django.dispatch import receiver
  from bus import saved
  @receiver(saved)
  def log(): pass
  //- crud.ts
  export abstract class Crud {
  abstract base: string;
  all() { return fetch(this.base); }
  }
  //- lamps.ts
  import { Crud } from "./crud";
  export class Lamps extends Crud {
  base = "/home/lamps/all";
  }
  //- switch.ts
  import { Lamps } from "./lamps";
  export function flick(lamps: Lamps) { lamps.all(); }
  //- resources/application.properties
  server.servlet.context-path=/home
  lamps.path=/lamps
  //- Listed.java
  import org.springframework.web.bind.annotation.*;
  interface Listed { @GetMapping("/all") void all(); }
  //- LampController.java
  import org.springframework.web.bind.annotation.*;
  @RestController
  @RequestMapping("\${lamps.path:/lights}")
  class LampController implements Listed {
  public void all() {}
  }`;
