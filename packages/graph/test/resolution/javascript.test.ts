import { test } from "vitest";
import { check } from "./check";

test("a call passes through tsconfig paths, extends and a renaming barrel", () =>
  check(
    `
    //- base.json
    { "compilerOptions": { "paths": { "~k/*": ["./kiln/*"] } } } // aliases
    //- tsconfig.json
    { "extends": "./base", }
    //- kiln/heat.ts
    export function heat() {}
    //- kiln/index.ts
    export { heat as warm } from "./heat";
    //- app.ts
    import { warm } from "~k/index";
    warm();`,
    {
      calls: `
      app.ts -> heat`,
      reexports: `
      index.ts -> heat`,
    },
  ));

test("a workspace package is found by its exports, even where they name build output", () =>
  check(
    `
    //- libs/a/package.json
    { "name": "@shop/money", "exports": { "./*": { "import": "./dist/*.mjs" } } }
    //- libs/a/src/cents.ts
    export const cents = () => 1;
    //- tax.ts
    export default function tax() {}
    //- cart/index.ts
    export function total() {}
    //- app.ts
    import { cents } from "@shop/money/cents";
    import levy from "./tax.js";
    import { total } from "vendorlib/cart";
    cents(); levy(); total();`,
    `
    app.ts -> cents
    app.ts -> tax
    app.ts -> total (external)`,
  ));

test("CommonJS exports and prototypes declare functions", () =>
  check(
    `
    //- scale.js
    exports.weigh = (x) => x;
    //- pan.js
    module.exports = Pan;
    function Pan() {}
    Pan.prototype.tare = function () { this.zero(); };
    Pan.prototype.zero = function () {};
    //- app.js
    const { weigh: w } = require("./scale");
    const Pan = require("./pan");
    w(1);
    new Pan().tare();`,
    `
    app.js -> weigh
    app.js -> Pan
    app.js -> Pan.tare
    Pan.tare -> Pan.zero`,
  ));

test("a receiver's type comes from fields, results, promises and collections", () =>
  check(
    `
    //- a.ts
    class Latch { open() {} }
    class Gate { open() {} }
    declare function fetchAll(): Promise<Map<string, Latch[]>>;
    class Door {
      constructor(private gate: Gate) {}
      async open() {
        this.gate.open();
        (await fetchAll()).get("a")?.forEach((latch) => latch.open());
      }
    }`,
    `
    Door.open -> Gate.open
    Door.open -> fetchAll
    Door.open -> get (external)
    Door.open -> forEach (external)
    Door.open -> Latch.open`,
  ));

test("a local hides a function, and a later declaration is hoisted", () =>
  check(
    `
    //- a.js
    function save() {}
    function run(save) { save(); later(); function later() {} }`,
    `
    run -> save (value)
    run -> run.later`,
  ));

test("states tell a library, a missing file and an unknown receiver apart", () =>
  check(
    `
    //- a.ts
    import { gone } from "./gone";
    class Pipe { drain() {} }
    function run(x) { JSON.parse(""); gone(); x.drain(); x.flush(); [1].sort(); }
    //- util.py
    class Deck:
        def flush(self): pass`,
    `
    run -> parse (external)
    run -> gone (pending)
    run -> drain (receiver) [Pipe.drain]
    run -> flush (external)
    run -> sort (external)`,
  ));

test("overrides, super calls and handlers each have their edge", () =>
  check(
    `
    //- a.tsx
    interface Shape { draw(): void }
    class Base implements Shape { draw() {} }
    class Ring extends Base { draw() { super.draw(); } }
    function onClick() {}
    const Button = () => null;
    const Page = () => <Button click={onClick} />;`,
    {
      calls: `
      Ring.draw -> Base.draw (exact)
      Page -> Button`,
      implements: `
      Base -> Shape
      Base.draw -> Shape.draw
      Ring -> Base
      Ring.draw -> Base.draw`,
      references: `
      Page -> onClick (as value)
      Page -> click (receiver)`,
    },
  ));

test("modules that re-export each other in a circle still end", () =>
  check(
    `
    //- a.ts
    export * from "./b";
    export { loop } from "./b";
    //- b.ts
    export * from "./a";
    export { loop } from "./a";
    export function real() {}
    //- c.ts
    import { real, absent } from "./a";
    real(); absent();`,
    `
    c.ts -> real
    c.ts -> absent (pending)`,
  ));

// The function is at least marked as used as a value, so `callers start` admits the doubt.
test("known gap: a call through a registry of strings has no target", () =>
  check(
    `
    //- a.js
    function start() {}
    const table = { start };
    function run(name) { table[name](); }`,
    {
      calls: `
      run -> table (value)`,
      references: `
      table -> start (as value)
      run -> table`,
    },
  ));

test("known gap: a class that fits an interface without saying so does not implement it", () =>
  check(
    `
    //- a.ts
    interface Shape { draw(): void }
    class Ring { draw() {} }`,
    {
      implements: `
`,
    },
  ));
