import { test } from "vitest";
import { check } from "./check";

test("aliases, a source root and a package's re-export lead to one definition", () =>
  check(
    `
    //- svc/src/coop/__init__.py
    from .hens import feed
    //- svc/src/coop/hens.py
    def feed(): pass
    //- tools/feed.py
    def feed(): pass
    //- svc/tests/run.py
    import coop.hens
    import coop.hens as h
    from coop import feed as f
    coop.hens.feed()
    h.feed()
    f()`,
    `
    run.py -> feed@svc/src/coop/hens.py:1
    run.py -> feed@svc/src/coop/hens.py:1
    run.py -> feed@svc/src/coop/hens.py:1`,
  ));

test("a module of another project does not replace the standard library's", () =>
  check(
    `
    //- other/json.py
    def loads(): pass
    //- app/main.py
    import json
    json.loads()`,
    `
    main.py -> loads (external)`,
  ));

test("a receiver's type comes from attributes, properties, quotes, loops and with", () =>
  check(
    `
    //- a.py
    class Pump:
        def __enter__(self): return self
        def run(self): pass
    class Fan:
        def run(self): pass
    class Plant:
        def __init__(self, fans: "list[Fan] | None"):
            self.fans = fans
        @property
        def pump(self) -> Pump: ...
        def start(self):
            with self.pump as pump:
                pump.run()
            for fan in self.fans:
                fan.run()`,
    `
    Plant.pump -> property (external)
    Plant.start -> Pump.__enter__
    Plant.start -> Pump.run
    Plant.start -> Fan.run`,
  ));

test("a shared ancestor comes after all that inherit from it", () =>
  check(
    `
    //- a.py
    class Base:
        def go(self): pass
    class Left(Base): pass
    class Right(Base):
        def go(self): pass
    class Both(Left, Right):
        def run(self): self.go()`,
    `
    Both.run -> Right.go`,
  ));

test("a variable that a branch reassigns may hold either value, and isinstance narrows one", () =>
  check(
    `
    //- a.py
    class A:
        def go(self): pass
    class B:
        def go(self): pass
    def run(flag, thing):
        x = A()
        if flag:
            x = B()
        x.go()
        if isinstance(thing, B):
            thing.go()`,
    `
    run -> A
    run -> B
    run -> go (several) [A.go, B.go]
    run -> isinstance (external)
    run -> B.go`,
  ));

test("type variables carry through generic classes", () =>
  check(
    `
    //- a.py
    from typing import Generic, TypeVar
    T = TypeVar("T")
    class Box(Generic[T]):
        def get(self) -> T: ...
    class Egg:
        def crack(self): pass
    def run(box: Box[Egg]): box.get().crack()`,
    `
    a.py -> TypeVar (external)
    run -> Box.get
    run -> Egg.crack`,
  ));

test("known gap: a parameter with no annotation is not typed from its callers", () =>
  check(
    `
    //- a.py
    class Egg:
        def crack(self): pass
    def cook(egg): egg.crack()
    cook(Egg())`,
    `
    cook -> crack (receiver) [Egg.crack]
    a.py -> cook
    a.py -> Egg`,
  ));

test("a test's parameters are the fixtures of that name", () =>
  check(
    `
    //- tests/conftest.py
    from pytest import fixture
    class Egg:
        def crack(self): pass
    @fixture
    def egg():
        yield Egg()
    //- tests/unit/test_egg.py
    def test_crack(egg): egg.crack()`,
    `
    egg -> fixture (external)
    egg -> Egg
    test_crack -> Egg.crack`,
  ));
