import { expect, test } from "vitest";
import { resolveSources } from "../../src/builtin/sources";
import { filesOf } from "../resolution/check";
import { checkWiring } from "./check";

test("a loop over a table registers each of its rows", () =>
  checkWiring(
    `
    //- app.js
    const app = require("express")();
    function a() {}
    function b() {}
    const pages = [{ path: "/a", show: a }, { path: "/b", show: b }];
    for (const { path, show } of pages) app.get(path, show);
    //- main.py
    from fastapi import APIRouter, FastAPI
    app = FastAPI()
    coop = APIRouter()
    @coop.get("/")
    def coops(): pass
    for prefix, router in [("/c", coop), ("/d", coop)]:
        app.include_router(router, prefix=prefix)
    //- main.go
    package main
    import "github.com/gorilla/mux"
    var routes = []Route{{Method: "GET", Path: "/e", Run: e}, {Method: "PUT", Path: "/f", Run: f}}
    func e() {}
    func f() {}
    func main() {
      r := mux.NewRouter()
      for _, route := range routes { r.Methods(route.Method).Path(route.Path).Handler(route.Run) }
    }`,
    {
      entries: `
        GET /a -> a
        GET /b -> b
        GET /c/ -> coops
        GET /d/ -> coops
        GET /e -> e
        PUT /f -> f`,
    },
  ));

test("Laravel's table of listeners, and its commands, go by their keys", () =>
  checkWiring(
    `
    //- composer.json
    { "require": { "laravel/framework": "*" } }
    //- app.php
    <?php
    class Paid {}
    class Ship { function handle($event) {} }
    class Thank { function handle($event) {} }
    class Events { protected $listen = [Paid::class => [Ship::class, Thank::class]]; }
    class Remind extends Command {
        protected $signature = 'mail:remind {user}';
        function handle() { event(new Paid()); }
    }
    function nightly() { Artisan::call('mail:remind 7'); }`,
    {
      entries: `
        listener Paid -> Ship.handle
        listener Paid -> Thank.handle
        command mail:remind -> Remind.handle`,
      calls: `
        Remind.handle -> Ship.handle (Paid)
        Remind.handle -> Thank.handle (Paid)
        nightly -> Remind.handle (mail:remind)`,
    },
  ));

test("a request says so when it could reach more handlers than it lists", async () => {
  const routes = Array.from({ length: 20 }, (_, at) => `function h${at}() {}\napp.get("/notes/v${at}", h${at});`);
  const [file] = await resolveSources(
    filesOf(
      `//- app.js\nconst app = require("express")();\n${routes.join("\n")}\nconst load = (x) => fetch("/notes/" + x);`,
    ),
  );
  const request = file.edges.find(({ via }) => via === "HTTP request");
  expect(request).toMatchObject({ state: "ambiguous", moreCandidates: true });
  expect(request.candidates).toHaveLength(16);
});
