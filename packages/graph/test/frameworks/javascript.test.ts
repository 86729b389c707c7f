import { test } from "vitest";
import { checkWiring } from "./check";

test("Express routers are followed through imports, parameters and results", () =>
  checkWiring(
    `
    //- app.js
    const express = require("express");
    const users = require("./users");
    const { addAdmin, makeShop } = require("./more");
    const app = express();
    app.use(logged);
    app.use("/users", auth, users);
    app.use("/shop", makeShop());
    addAdmin(app);
    app.get("/", (req, res) => { fetch("/users/7"); });
    app.get("view engine");
    cache.get("/key", fallback);
    //- users.js
    const router = require("express").Router();
    function show() {}
    function save() {}
    router.route("/:id").get(show).put(checked, save);
    module.exports = router;
    //- more.js
    const { Router } = require("express");
    function stats() {}
    exports.addAdmin = function (site) { site.get("/stats", wrap(stats)); };
    exports.makeShop = () => {
      const shop = Router();
      shop.post("/buy", () => {});
      return shop;
    };
    `,
    {
      entries: `
        GET / -> GET / [logged]
        GET /users/:id -> show [logged, auth]
        PUT /users/:id -> save [logged, auth, checked]
        GET /stats -> stats [logged]
        POST /shop/buy -> makeShop.POST /buy [logged]`,
      calls: "GET / -> show (GET /users/:id)",
    },
  ));

test("Express mounts each row of a table under its own prefix", () =>
  checkWiring(
    `
    //- app.js
    const { Router } = require("express");
    const site = Router();
    const cats = Router();
    const dogs = Router();
    cats.get("/purr", purr);
    dogs.get("/bark", bark);
    const table = [{ path: "/cats", router: cats }, { path: "/dogs", router: dogs }];
    table.forEach((row) => site.use(row.path, row.router));
    function purr() {}
    function bark() {}
    `,
    { entries: "GET /cats/purr -> purr \n GET /dogs/bark -> bark" },
  ));

test("a manifest switches on the files that import nothing, and only those under it", () =>
  checkWiring(
    `
    //- shop/package.json
    { "dependencies": { "express": "*" } }
    //- shop/routes.js
    module.exports = (app) => app.get("/shop", function list() {});
    //- other/routes.js
    module.exports = (app) => app.get("/other", function list() {});
    `,
    { entries: "GET /shop -> exports.list" },
  ));

test("Fastify's plugins and Hono's applications nest", () =>
  checkWiring(
    `
    //- fastify.ts
    import Fastify from "fastify";
    import { cats } from "./cats";
    const server = Fastify();
    server.register(async (v1) => { v1.register(cats, { prefix: "/cats" }); }, { prefix: "/v1" });
    test("lists", () => server.inject({ method: "PUT", url: "/v1/cats/3" }));
    //- cats.ts
    import type { FastifyInstance } from "fastify";
    function save() {}
    export async function cats(scope: FastifyInstance) {
      scope.route({ method: ["PUT", "PATCH"], url: "/:id", preHandler: [auth], handler: save });
    }
    //- hono.ts
    import { Hono } from "hono";
    function bark() {}
    const dogs = new Hono().get("/bark", bark).on("DELETE", "/bone", bark);
    export default new Hono().basePath("/api").route("/dogs", dogs);
    `,
    {
      entries: `
        PUT /v1/cats/:id -> save [auth]
        PATCH /v1/cats/:id -> save [auth]
        GET /api/dogs/bark -> bark
        DELETE /api/dogs/bone -> bark`,
      calls: "fastify.ts -> save (PUT /v1/cats/:id)",
    },
  ));

test("NestJS joins the global prefix, the version, the controller and the method", () =>
  checkWiring(
    `
    //- main.ts
    import { NestFactory } from "@nestjs/core";
    async function start() { (await NestFactory.create(App)).setGlobalPrefix("api", { exclude: ["health"] }); }
    //- worker/main.ts
    import { NestFactory } from "@nestjs/core";
    async function start() { (await NestFactory.create(Worker)).setGlobalPrefix("jobs"); }
    //- cats.ts
    import { Controller, Get, Post, UseGuards } from "@nestjs/common";
    enum Names { Cats = "cats" }
    @UseGuards(Auth)
    @Controller({ path: Names.Cats, version: "2" })
    export class Cats {
      @Get(":id") show() {}
      @Post() @UseGuards(Admin) add() {}
    }
    @Controller()
    export class Health { @Get("health") check() {} }
    //- cats.spec.ts
    import request from "supertest";
    function adds(app) { request(app.getHttpServer()).post("/api/v2/cats").expect(201); }
    //- web/cats.service.ts
    import { HttpClient } from "@angular/common/http";
    export class CatService {
      base = "http://localhost:3000/api/";
      constructor(private http: HttpClient) {}
      load(id) { return this.http.get<Cat>(this.base + "v2/cats/" + id + "?full=1"); }
      cached(id) { return this.cats.get(id); }
    }
    `,
    {
      entries: `
        GET /api/v2/cats/:id -> Cats.show [Auth]
        POST /api/v2/cats -> Cats.add [Auth, Admin]
        GET /health -> Health.check`,
      calls: `
        adds -> Cats.add (POST /api/v2/cats)
        CatService.load -> Cats.show (GET /api/v2/cats/:id)`,
    },
  ));

test("a Next.js file's path is its route", () =>
  checkWiring(
    `
    //- package.json
    { "dependencies": { "next": "*" } }
    //- src/app/(shop)/cats/[id]/route.ts
    export async function DELETE() {}
    export function helper() {}
    export { helper as PUT };
    //- src/app/page.tsx
    export default function Home() { fetch(\`/cats/\${id}\`, { method: "DELETE" }); }
    //- src/pages/api/login/index.ts
    export default function logIn() {}
    //- src/pages/_app.tsx
    export default function App() {}
    `,
    {
      entries: "DELETE /cats/[id] -> DELETE \n PUT /cats/[id] -> helper \n GET / -> Home \n ANY /api/login -> logIn",
      calls: "Home -> DELETE (DELETE /cats/[id])",
    },
  ));

const versionedCats = `
    //- cats.ts
    import { Controller, Get, Module, Version, VERSION_NEUTRAL } from "@nestjs/common";
    import { RouterModule } from "@nestjs/core";
    @Controller("cats")
    class Cats {
      @Get() list() {}
      @Version(["2", "3"]) @Get(":id") show() {}
      @Version(VERSION_NEUTRAL) @Get("ping") ping() {}
    }
    @Module({ controllers: [Cats] })
    class CatsModule {}
    RouterModule.register([{ path: "admin", children: [{ path: "pets", module: CatsModule }] }]);`;

test("NestJS puts a version before the prefixes of RouterModule", () =>
  checkWiring(
    `${versionedCats}
    //- main.ts
    import { NestFactory } from "@nestjs/core";
    app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });`,
    {
      entries: `
        GET /v1/admin/pets/cats -> Cats.list
        GET /v2/admin/pets/cats/:id -> Cats.show
        GET /v3/admin/pets/cats/:id -> Cats.show
        GET /admin/pets/cats/ping -> Cats.ping`,
    },
  ));

test("a NestJS version that is sent in a header is not in the path", () =>
  checkWiring(
    `${versionedCats}
    //- main.ts
    import { NestFactory } from "@nestjs/core";
    app.enableVersioning({ type: VersioningType.HEADER, header: "X-Version" });`,
    {
      entries: `
        GET /admin/pets/cats -> Cats.list
        GET /admin/pets/cats/:id -> Cats.show
        GET /admin/pets/cats/ping -> Cats.ping`,
    },
  ));

test("Fastify's autoloader makes prefixes of folders", () =>
  checkWiring(
    `
    //- src/app.js
    export default async function (fastify) {
      fastify.register(AutoLoad, { dir: path.join(__dirname, "routes"), options: { prefix: "/api" } });
      fastify.register(AutoLoad, { dir: path.join(__dirname, "flat"), dirNameRoutePrefix: false });
    }
    //- src/routes/cats/_id/index.js
    function feed() {}
    module.exports = async function (fastify) { fastify.post("/feed", feed); };
    //- src/routes/inner/status.js
    export const autoPrefix = "/_app";
    function status() {}
    export default async function (fastify) { fastify.get("/status", status); }
    //- src/flat/inner/go.js
    function go() {}
    export default async (fastify) => { fastify.get("/go", go); };
    `,
    { entries: "POST /api/cats/:id/feed -> feed \n GET /api/_app/status -> status \n GET /go -> go" },
  ));

test("Hono takes a route from its OpenAPI description, and a test's routes are marked", () =>
  checkWiring(
    `
    //- routes.ts
    import { createRoute } from "@hono/zod-openapi";
    export const showCat = createRoute({ method: "get", path: "/cats/{id}", responses: {} });
    //- app.ts
    import { OpenAPIHono } from "@hono/zod-openapi";
    import { showCat } from "./routes";
    function show() {}
    new OpenAPIHono().openapi(showCat, show);
    //- app.test.ts
    import { Hono } from "hono";
    new Hono().get("/stub", stub);
    `,
    { entries: "GET /cats/{id} -> show \n test GET /stub -> ?" },
  ));

test("middleware with a path applies only below it", () =>
  checkWiring(
    `
    //- express.js
    const express = require("express");
    const site = express();
    const people = express.Router();
    function show() {}
    site.use("/admin", guard);
    site.use("/admin/people", people);
    site.get("/administer", show);
    people.get("/all", show);
    //- hono.js
    import { Hono } from "hono";
    const app = new Hono();
    function list() {}
    app.use("/api/*", cors(), signedIn);
    app.get("/api/cats", list).get("/cats", list);
    `,
    {
      entries: `
        GET /administer -> show
        GET /admin/people/all -> show [guard]
        GET /api/cats -> list [cors, signedIn]
        GET /cats -> list`,
    },
  ));

test("Next.js has routes only in the folders at the top of an application", () =>
  checkWiring(
    `
    //- apps/app/package.json
    { "dependencies": { "next": "*" } }
    //- apps/app/src/app/cart/page.tsx
    export default function Cart() {}
    //- apps/app/src/app/_drafts/route.ts
    export function GET() {}
    //- apps/app/src/components/pages/Home.tsx
    export default function Home() {}
    //- apps/app/pages/api/ping.ts
    function ping() {}
    export default withLog(ping);`,
    { entries: "GET /cart -> Cart\nANY /api/ping -> ping" },
  ));

test("a Fastify plugin may give its instance any name, and Hono's chains may leave the path out", () =>
  checkWiring(
    `
    //- main.js
    import Fastify from "fastify";
    Fastify().register(import("./users.js"), { prefix: "/v1" });
    //- users.js
    export default function users(f) { f.get("/users", async () => {}); }
    //- edge.js
    import { Hono } from "hono";
    new Hono().get("/hens", (c) => 1).post((c) => 2);`,
    { entries: "GET /v1/users -> users.GET /users\nGET /hens -> GET /hens\nPOST /hens -> POST /hens", calls: "" },
  ));
