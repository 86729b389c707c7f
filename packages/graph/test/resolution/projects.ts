import { applicationProject } from "../frameworks/project";
import { componentsProject } from "./components-project";
import { csharpProject } from "./csharp-project";
import { kotlinProject } from "./kotlin-project";
import { phpProject } from "./php-project";
import { rubyProject } from "./ruby-project";

/** Small projects in which nearly every line matters to another file, so that random edits have far effects. */
export const projects = {
  application: applicationProject,
  components: componentsProject,
  csharp: csharpProject,
  php: phpProject,
  ruby: rubyProject,
  typescript: `
    //- tsconfig.json
    { "compilerOptions": {
    "paths": { "~/*": ["./src/*"] }
    } }
    //- lib/package.json
    { "name": "parts",
    "main": "dist/main.js"
    }
    //- lib/src/main.ts
    export * from "./pump";
    export { Fan as Blower } from "./fan";
    //- lib/src/pump.ts
    export class Base { stop() {} }
    export class Pump extends Base { run() { return new Base(); } }
    export const tools = { make: () => new Pump() };
    //- lib/src/fan.ts
    import { Base } from "./main";
    export class Fan extends Base { run() {} stop() {} }
    //- src/plant.ts
    import { Blower, tools } from "parts";
    import { loop } from "./app";
    export function pump() { return tools.make(); }
    export const fans: Blower[] = [];
    export const back = loop() || pump();
    //- src/app.ts
    import { pump, fans, back } from "~/plant";
    pump().run().stop();
    fans[0].run();
    export function loop(x) { x.stop(); back.run(); return back; }`,
  python: `
    //- pyproject.toml
    where = ["lib"]
    //- lib/coop/__init__.py
    from .hens import *
    from . import yard
    //- lib/coop/hens.py
    class Bird:
        def feed(self): pass
    class Hen(Bird):
        def lay(self): return Bird()
    def hatch(): return Hen()
    //- lib/coop/yard.py
    from coop import Bird, hatch
    class Duck(Bird):
        def feed(self): pass
    first = hatch()
    //- tests/run.py
    import coop
    from coop.yard import first, Duck
    first.lay().feed()
    coop.yard.Duck().feed()
    def poke(x): x.feed()`,
  go: `
    //- go.mod
    module example.test/mill
    //- grain/bin.go
    package grain
    type Base struct{}
    type Bin struct{ Base }
    func New() *Bin { return nil }
    //- grain/fill.go
    package grain
    func (b *Base) Fill() {}
    func (b *Bin) Len() int { return 0 }
    //- grain/open_windows.go
    package grain
    func New() *Base { return nil }
    //- api/api.go
    package api
    type Sized interface{ Len() int }
    type Filled interface{ Sized; Fill() }
    //- api/run.go
    package api
    import "example.test/mill/grain"
    func Run(f Filled) { grain.New().Fill(); f.Len() }`,
  kotlin: kotlinProject,
  java: `
    //- a/Base.java
    package a;
    public class Base<T> {
    public T get() { return null; }
    public void put(Object value) {}
    }
    //- a/Crate.java
    package a;
    import b.Egg;
    public class Crate extends Base<Egg> {
    public void put(Egg value) {}
    }
    //- b/Egg.java
    package b;
    public class Egg { public void crack() {} }
    //- b/Main.java
    package b;
    import a.*;
    class Main { void run(Crate crate) { crate.get().crack(); crate.put(new Egg()); } }`,
  cpp: `
    //- include/base.h
    namespace kiln {
    struct Tray;
    struct Heater { virtual Tray* bake(); };
    }
    int now(void);
    //- include/oven.h
    #include "base.h"
    namespace kiln {
    struct Tray { void tip() {} };
    struct Oven : Heater { Tray* bake(); };
    }
    //- src/oven.cc
    #include "oven.h"
    using namespace kiln;
    Tray* Oven::bake() { now(); }
    Tray* Heater::bake() {}
    //- unix/now.c
    #include <base.h>
    int now(void) {}
    //- win/now.c
    #include <base.h>
    int now(void) {}
    //- src/main.cc
    #include <oven.h>
    void run(kiln::Oven* oven) { oven->bake()->tip(); now(); }`,
  rust: `
    //- geo/Cargo.toml
    [package]
    name = "geo"
    //- geo/src/lib.rs
    mod ring;
    mod shape;
    pub use ring::*;
    pub use crate::shape::Shape;
    //- geo/src/ring.rs
    use super::*;
    pub struct Ring;
    impl Ring { pub fn new() -> Option<Self> {} }
    //- geo/src/shape.rs
    use crate::Ring;
    pub trait Shape { fn area(&self); fn twice(&self) {} }
    impl Shape for Ring { fn area(&self) {} }
    //- app/Cargo.toml
    [dependencies]
    geo = { path = "../geo" }
    //- app/src/main.rs
    use geo::{Ring, Shape};
    fn main() { let ring = Ring::new().unwrap(); ring.area(); ring.twice(); }`,
};
