import { test } from "vitest";
import { check } from "./check";

test("aliases of a bundler, a workspace and an inherited tsconfig are followed", () =>
  check(
    `
    //- base.json
    { "compilerOptions": { "paths": { "~/*": ["\${configDir}/src/*"] } } }
    //- money/package.json
    { "name": "@shop/money" }
    //- money/index.js
    export function cents() {}
    //- web/package.json
    { "dependencies": { "cash": "workspace:@shop/money@*" } }
    //- web/tsconfig.json
    { "extends": "../base.json" }
    //- web/vite.config.js
    export default { resolve: { alias: [{ find: "lib", replacement: "./src" }] } };
    //- web/src/tax.ts
    export function tax() {}
    export function vat() {}
    //- web/main.ts
    import { cents } from "cash";
    import { tax } from "~/tax";
    import { vat } from "lib/tax";
    cents(); tax(); vat();`,
    `
    main.ts -> cents
    main.ts -> tax
    main.ts -> vat`,
  ));

test("an import is outside only if it is declared, or nothing of ours could provide it", () =>
  check(
    `
    //- package.json
    { "dependencies": { "lodash": "4" } }
    //- src/get.ts
    export function ours() {}
    //- main.ts
    import { a } from "lodash/get";
    import { b } from "@app/get";
    import { c } from "unlisted";
    a(); b(); c();
    //- requirements.txt
    redis>=5
    //- tools/redis.py
    pass
    //- tools/helper.py
    pass
    //- app/run.py
    import redis, helper
    redis.d()
    helper.e()`,
    `
    main.ts -> a (external)
    main.ts -> b (pending)
    main.ts -> c (external)
    run.py -> d (external)
    run.py -> e (pending)`,
  ));

test("moduleSuffixes choose a variant, which the others implement", () =>
  check(
    `
    //- tsconfig.json
    { "compilerOptions": { "moduleSuffixes": [".ios", ""] } }
    //- buzz.ts
    export function buzz() {}
    //- buzz.ios.ts
    export function buzz() {}
    //- main.ts
    import { buzz } from "./buzz";
    buzz();`,
    {
      calls: `
    main.ts -> buzz@buzz.ios.ts:1`,
      implements: `
    buzz@buzz.ts:1 -> buzz@buzz.ios.ts:1`,
    },
  ));

test("scripts share names for certain only on one page", () =>
  check(
    `
    //- index.html
    <script src="kettle.js"></script><script src="main.js"></script>
    //- kettle.js
    class Kettle { boil() {} }
    //- main.js
    new Kettle().boil();
    //- other.js
    new Kettle().boil();`,
    `
    main.js -> Kettle
    main.js -> Kettle.boil
    other.js -> Kettle (several) [Kettle]
    other.js -> boil (receiver) [Kettle.boil]`,
  ));
