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
