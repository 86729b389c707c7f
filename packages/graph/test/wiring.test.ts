import { test } from "vitest";
import { checkWiring } from "./frameworks/check";

test("a module that is called as it is loaded makes a router", () =>
  checkWiring(
    `
    //- app.js
    const site = require("express")();
    site.get("/ping", function ping() {});
    `,
    { entries: "GET /ping -> ping" },
  ));

test("a request is resolved only when one route fits best", () =>
  checkWiring(
    `
    //- server.js
    const app = require("express")();
    app.get("/:page", function page() {});
    app.get("/api/cats", function cats() {});
    app.post("/api/cats/:id/feed", function feed() {});
    app.post("/api/cats/:id/wash", function wash() {});
    app.get("*", function shell() {});
    //- client.js
    function list() { fetch(\`\${settings.base}/cats\`); }
    function act(id, deed) { fetch(\`/api/cats/\${id}/\${deed}\`, { method: "POST" }); }
    function lost() { fetch("/api/dogs/all"); }
    `,
    {
      calls: `
        list -> cats (GET /api/cats)
        act -> ambiguous (POST /api/cats/{?}/{?})
        lost -> external (GET /api/dogs/all)`,
    },
  ));
