import { test } from "vitest";
import { check } from "./check";

test("a call inside a macro reaches a crate of the workspace", () =>
  check(
    `
    //- Cargo.toml
    [workspace.dependencies]
    geo-core = { path = "geo" }
    //- geo/Cargo.toml
    [package]
    name = "geo-core"
    //- geo/src/lib.rs
    mod shapes;
    pub use shapes::*;
    //- geo/src/shapes/mod.rs
    cfg_rt! { pub fn area() -> u32 { super::unit() } }
    //- app/Cargo.toml
    [dependencies]
    geo-core.workspace = true
    //- app/src/main.rs
    use geo_core::area;
    fn main() { let _ = vec![area()]; }`,
    `
    main -> vec (external)
    main -> area
    area -> unit (pending)`,
  ));

test("a receiver's type passes through wrappers, patterns, closures and the question mark", () =>
  check(
    `
    //- lib.rs
    struct Pump { run: bool }
    impl Pump { fn run(&self) {} fn open() -> Result<Arc<Self>, ()> {} }
    struct Fan;
    impl Fan { fn run(&self) {} }
    enum Part { Fans(Vec<Fan>), Nothing }
    use std::sync::Arc;
    fn start(part: Option<Part>) {
        Pump::open()?.run();
        if let Some(Part::Fans(fans)) = part { fans.iter().for_each(|fan| fan.run()); }
    }`,
    `
    start -> Pump.open
    start -> Pump.run@lib.rs:2
    start -> iter (external)
    start -> for_each (external)
    start -> Fan.run`,
  ));

test("a call goes to the impl when the type is known, and otherwise to the trait", () =>
  check(
    `
    //- lib.rs
    trait Shape { fn area(&self); fn twice(&self) {} }
    struct Ring;
    impl Shape for Ring { fn area(&self) {} }
    fn run<T>(ring: Ring, any: Box<dyn Shape>, some: T) where T: Shape {
        ring.area(); ring.twice(); any.area(); some.area();
    }`,
    {
      calls: `
      run -> Ring.area
      run -> Shape.twice
      run -> Shape.area
      run -> Shape.area`,
      implements: `
      Ring -> Shape
      Ring.area -> Shape.area`,
    },
  ));

test("a nested module sees only what it imports", () =>
  check(
    `
    //- lib.rs
    fn help() {}
    mod near { use super::*; fn a() { help() } }
    mod far { fn b() { crate::help(); help() } }`,
    `
    near.a -> help
    far.b -> help
    far.b -> help (pending)`,
  ));

test("known gap: a function that a macro declares is pending", () =>
  check(
    `
    //- lib.rs
    macro_rules! getter { ($name:ident) => { fn $name() {} } }
    getter!(width);
    fn run() { width() }`,
    `
    lib.rs -> getter
    run -> width (pending)`,
  ));

test("only a thread-local has `with`, and only a pin-projected type has `project`", () =>
  check(
    `
    //- lib.rs
    struct Lamp;
    impl Lamp { fn lit(&self) {} }
    thread_local! { static LAMP: Lamp = Lamp; }
    pin_project! { struct Stand { lamp: Lamp } }
    #[pin_project]
    struct Hook { lamp: Lamp }
    struct Desk;
    trait Fitting { fn with(&self) {} fn project(&self) {} }
    impl<T> Fitting for T {}
    static DESK: Desk = Desk;
    fn a() { LAMP.with(|lamp| lamp.lit()) }
    fn b(stand: Stand) { stand.project().lamp.lit() }
    fn c(hook: Hook) { hook.project_ref().lamp.lit() }
    fn d() { DESK.with(); DESK.project() }`,
    `
    a -> with (external)
    a -> Lamp.lit
    b -> project (pending)
    b -> Lamp.lit
    c -> project_ref (pending)
    c -> Lamp.lit
    d -> Fitting.with
    d -> Fitting.project`,
  ));
