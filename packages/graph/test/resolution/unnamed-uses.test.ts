import { expect, test } from "vitest";
import { resolveSources } from "../../src/builtin/sources";
import { check } from "./check";

test("Python's operators, statements and calls reach special methods", () =>
  check(
    `
    //- a.py
    class V:
        def __add__(self, o): return self
        def __eq__(self, o): pass
        def __setitem__(self, k, v): pass
        def __len__(self): pass
        def __call__(self): pass
    def run(v: V, other):
        v + v == v
        v[0] = len(v)
        v()
        other + 1`,
    `
    run -> V.__add__
    run -> V.__eq__
    run -> V.__setitem__
    run -> V.__len__
    run -> len (external)
    run -> V.__call__`,
  ));

test("a write runs the setter, a read the getter, and an unknown receiver stays in doubt", () =>
  check(
    `
    //- a.ts
    class Tank {
      set level(v) {}
      get level() { return 1; }
      fill() { this.level = 2; }
      read() { return this.level; }
    }
    function guess(tank) { tank.level = 1; }`,
    {
      references: `
    Tank.fill -> Tank.level@a.ts:2
    Tank.read -> Tank.level@a.ts:3
    guess -> level (receiver)`,
    },
  ));

test("C++ constructs and applies operators without naming them", () =>
  check(
    `
    //- a.cpp
    struct Len {
      Len(int mm = 1) {}
      Len operator+(const Len& o) const;
    };
    bool operator==(const Len& a, const Len& b) { return 1 == 2; }
    void bare() { Len a; Len* p; }
    void braces() { Len a{2}; }
    void made() { std::make_unique<Len>(3); }
    void sum(Len a, int n) { a + a == a; n + n == n; }`,
    `
    bare -> Len.Len
    braces -> Len.Len
    made -> Len.Len
    made -> make_unique (external)
    sum -> Len.operator+
    sum -> operator==`,
  ));

test("Java reaches a constructor by reference, from a subclass and from an enum's constant", () =>
  check(
    `
    //- A.java
    class Peg { Peg() {} }
    class Pin extends Peg { Pin() {} Object maker() { return Peg::new; } }
    enum Size { BIG(2); Size(int n) {} }`,
    `
    Pin.Pin -> Peg.Peg
    Pin.maker -> Peg.Peg
    Size.BIG -> Size.Size`,
  ));

test("Lombok's accessors and builders are uses of their fields", () =>
  check(
    `
    //- A.java
    import lombok.*;
    class Lid { void lift() {} }
    @Data @Builder class Crate { Lid lid; boolean open; }
    class Dock {
      void load(Crate crate) { crate.getLid().lift(); crate.setOpen(true); }
      void make() { Crate.builder().lid(null).build().isOpen(); }
    }`,
    `
    Dock.load -> Crate.lid
    Dock.load -> Lid.lift
    Dock.load -> Crate.open
    Dock.make -> Crate
    Dock.make -> Crate.lid
    Dock.make -> Crate
    Dock.make -> Crate.open`,
  ));

test("Rust's standard traits are told apart", () =>
  check(
    `
    //- src/lib.rs
    struct Coin;
    impl std::fmt::Display for Coin { fn fmt(&self, f: F) {} }
    impl std::fmt::Debug for Coin { fn fmt(&self, f: F) {} }
    impl std::ops::Add for Coin { fn add(self, o: Coin) {} }
    fn label(c: Coin) { c.to_string(); }
    fn dump(c: Coin) { println!("{:?}", c); }
    fn sum(c: Coin) { c + c; }`,
    `
    label -> to_string (external)
    label -> Coin.fmt@src/lib.rs:2
    dump -> println (external)
    dump -> Coin.fmt@src/lib.rs:3
    sum -> Coin.add`,
  ));

test("a class implements a protocol only if it has all of its methods", () =>
  check(
    `
    //- a.py
    class Sink(Protocol):
        def put(self): ...
        def end(self): ...
    class Disk:
        def put(self): pass
        def end(self): pass
    class Shelf:
        def put(self): pass`,
    {
      implements: `
    Disk -> Sink
    Disk.put -> Sink.put
    Disk.end -> Sink.end`,
    },
  ));

test("a receiver that may be an outside type is not resolved to ours", () =>
  check(
    `
    //- a.ts
    import { Gate } from "gates";
    class Door { open() {} }
    function either(way: Door | Gate) { way.open(); }
    function named(way: Door | string) { way.open(); }`,
    `
    either -> open (several) [Door.open]
    named -> Door.open`,
  ));

test.each([
  [
    "a.ts",
    'import { Guard, Get } from "web"; class A implements Guard { can() {} @Get() private list() {} }',
    ["can Guard?", "list Get"],
  ],
  [
    "A.java",
    "import x.*; class A extends Job { @Override void run() {} @Nightly private void sweep() {} }",
    ["run Job", "sweep Nightly"],
  ],
  ["a.go", 'package a\ntype A int\nfunc (a A) String() string { return "" }', ["String fmt.Stringer"]],
  [
    "a.rs",
    "struct A; impl Drop for A { fn drop(&mut self) {} } #[tokio::main] #[inline] fn go() {}",
    ["drop Drop", "go tokio::main"],
  ],
])("what outside code may call says through what, in %s", async (path, text, expected) => {
  const [{ symbols, edges }] = await resolveSources([{ path, text }]);
  const found = edges
    .filter(({ kind, state }) => state === "external" && (kind === "implements" || kind === "references"))
    .map(({ source, name, doubt }) => `${symbols.find(({ id }) => id === source).name} ${name}${doubt ? "?" : ""}`);
  expect(found.filter((line) => !line.startsWith("A ")).sort()).toEqual(expected);
});

test("a function whose head is a macro may be the body of a prototype", () =>
  check(
    `
    //- hooks.c
    void flush(void) {}
    HOOK(on_start) { flush(); }
    //- boot.c
    int on_start(void);
    int boot(void) { return on_start(); }`,
    `
    on_start@hooks.c:2 -> flush
    boot -> on_start@boot.c:1 [on_start@hooks.c:2]`,
  ));

test("what a class inherits from outside may hand out values of that class", () =>
  check(
    `
    //- a.py
    from orm import Model
    class Parcel(Model):
        def weigh(self): pass
    Parcel.rows.first().weigh()`,
    `
    a.py -> first (external)
    a.py -> weigh (receiver) [Parcel.weigh]`,
  ));
