import { test } from "vitest";
import { checkWiring } from "./check";

test("a request leads from the browser to a FastAPI handler, through every prefix", () =>
  checkWiring(
    `
    //- web/paths.ts
    export const paths = { notes: "/notes" };
    //- web/api.ts
    import axios from "axios";
    import { paths } from "./paths";
    const http = axios.create({ baseURL: "/api" });
    export function dropNote(id: number) { return http.delete(\`\${paths.notes}/\${id}\`); }
    export function latest() { return fetch("/api/notes/latest?full=1"); }
    export function weather() { return fetch("https://example.com/api/notes/latest"); }
    export function send(path: string, method: string) { return fetch("/api" + path, { method }); }
    //- web/page.ts
    import { send } from "./api";
    function open(id) { send(\`/notes/\${id}\`, "GET"); }
    //- server/main.py
    from fastapi import FastAPI
    from notes import router
    PREFIX = "/api"
    app = FastAPI()
    app.include_router(router, prefix=PREFIX)
    //- server/notes.py
    from fastapi import APIRouter
    router = APIRouter(prefix="/notes")
    @router.delete("/{key}")
    def remove(key): pass
    @router.get("/latest")
    def newest(): pass
    @router.get("/{key}")
    def read(key): pass
    `,
    {
      entries: `
        DELETE /api/notes/{key} -> remove
        GET /api/notes/latest -> newest
        GET /api/notes/{key} -> read`,
      calls: `
        dropNote -> remove (DELETE /api/notes/{key})
        latest -> newest (GET /api/notes/latest)
        weather -> external (GET https://example.com/api/notes/latest)
        send -> ambiguous (ANY /api{?})
        open -> read (GET /api/notes/{key})`,
    },
  ));

const server = `
    //- server.js
    const app = require("express")();
    app.get("/api/tags", function tags() {});
    app.get("/api/tags/:id", function tag() {});
    app.post("/api/tags/:id", function rename() {});
    app.get("/api/foods", function foods() {});`;

test("a URL that a subclass supplies is followed from the calls on that subclass", () =>
  checkWiring(
    `${server}
    //- base.ts
    import axios from "axios";
    export abstract class Crud {
      abstract base: string;
      abstract item(id: string): string;
      all() { return axios.get(this.base); }
      one(id: string) { return axios.get(this.item(id)); }
    }
    export class Resource {
      constructor(private path: string) {}
      list() { return axios.get(\`/api/\${this.path}\`); }
    }
    //- api.ts
    import { Crud, Resource } from "./base";
    export class Tags extends Crud { base = "/api/tags"; item = (id: string) => \`/api/tags/\${id}\`; }
    export class Foods extends Resource { constructor() { super("foods"); } }
    //- page.ts
    import { Foods, Tags } from "./api";
    function show(tags: Tags) { tags.all(); tags.one("1"); }
    function eat(foods: Foods) { foods.list(); }
    `,
    {
      calls: `
        Crud.all -> ambiguous (GET {?})
        Crud.one -> ambiguous (GET {?})
        Resource.list -> ambiguous (GET /api/{?})
        show -> tags (GET /api/tags)
        show -> tag (GET /api/tags/:id)
        eat -> foods (GET /api/foods)`,
    },
  ));

test("generated clients, jQuery and fields send requests, and a mock sends none", () =>
  checkWiring(
    `${server}
    //- sdk.ts
    export const byField = (options) => (options.client ?? client).get({ url: "/api/tags/{tagId}", ...options });
    export const byCapitals = () => client.POST("/api/tags/{id}");
    export const old = () => $.ajax({ url: window.baseUrl("/api/tags/1"), type: "POST" });
    export class Foods {
      url: string;
      constructor() { this.url = "/api/foods"; }
      load() { return fetch(this.url); }
    }
    //- mocks.ts
    import { http } from "msw";
    export const mock = () => http.get("/api/tags", answer);
    `,
    {
      calls: `
        byField -> tag (GET /api/tags/:id)
        byCapitals -> rename (POST /api/tags/:id)
        old -> rename (POST /api/tags/:id)
        Foods.load -> foods (GET /api/foods)`,
    },
  ));

test("a request is a GET by default only if its options can be seen", () =>
  checkWiring(
    `${server}
    //- page.js
    function send(url, options) { options = options || {}; return fetch(url, options); }
    function read() { send("/api/tags/1"); }
    function write() { send("/api/tags/1", { method: "post" }); }
    function hidden() { fetch("/api/tags/1", makeOptions()); }
    `,
    {
      calls: `
        send -> ambiguous (ANY {?})
        read -> tag (GET /api/tags/:id)
        write -> rename (POST /api/tags/:id)
        hidden -> ambiguous (ANY /api/tags/1)`,
    },
  ));

test("the browser's other ways to send a request are followed", () =>
  checkWiring(
    `
    //- server.js
    const app = require("express")();
    function save() {}
    app.post("/api/notes", save);
    //- page.js
    function old() { const xhr = new XMLHttpRequest(); xhr.open("POST", "/api/notes"); }
    function made() { fetch(new Request("/api/notes", { method: "POST" })); }
    function leaving() { navigator.sendBeacon(["/api", "notes"].join("/")); }`,
    { calls: "old -> save (POST /api/notes)\nmade -> save (POST /api/notes)\nleaving -> save (POST /api/notes)" },
  ));

test("a mutation runs its function, and a URL may be chosen in branches", () =>
  checkWiring(
    `
    //- server.js
    const app = require("express")();
    function up() {}
    function down() {}
    app.get("/up", up).get("/down", down);
    //- hooks.js
    import { useMutation } from "@tanstack/react-query";
    function vote(isGood) {
      let action = "";
      if (isGood) action = "up";
      else action = "down";
      return fetch("/" + action);
    }
    export function useVote() { return useMutation({ mutationFn: vote }); }
    //- Page.jsx
    import { useVote } from "./hooks";
    function Page() {
      const voting = useVote();
      function click() { voting.mutate(true); }
    }`,
    {
      calls: `
        Page.click -> vote (vote)
        useVote -> vote (vote)
        vote -> up (GET /up)
        vote -> down (GET /down)`,
    },
  ));

test("a URL is built from a field that a subclass sets, and from the parts that its caller gives", () =>
  checkWiring(
    `
    //- package.json
    { "dependencies": { "express": "*", "@angular/common": "*" } }
    //- server.js
    const app = require("express")();
    function list() {} function show() {} function upload() {}
    app.get("/api/files", list);
    app.get("/api/files/:id", show);
    app.post("/api/files/upload", upload);
    //- service.ts
    import { HttpClient } from "@angular/common/http";
    export abstract class Service {
      protected http: HttpClient;
      protected kind: string;
      protected urlOf(id: number = null, action: string = null) {
        let url = \`/api/\${this.kind}/\`;
        if (id !== null) { url += \`\${id}/\`; }
        if (action) url += \`\${action}/\`;
        return url;
      }
      all() { return this.http.get(this.urlOf()); }
    }
    //- files.ts
    import { Service } from "./service";
    class Files extends Service {
      constructor() { super(); this.kind = "files"; }
      one(id: number) { return this.http.get(this.urlOf(id)); }
      send() { return this.http.post(this.urlOf(null, "upload"), {}); }
      lost(rest: string) { return this.http.put(\`/api/files/\${rest}\`, {}); }
    }
    function page(files: Files) { files.all(); }`,
    {
      calls: `
      Service.all -> ambiguous (GET /api/{?}/)
      Files.one -> show (GET /api/files/:id)
      Files.send -> upload (POST /api/files/upload)
      Files.lost -> ambiguous (PUT /api/files/{?})
      page -> list (GET /api/files)`,
    },
  ));
