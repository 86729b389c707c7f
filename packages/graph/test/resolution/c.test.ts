import { test } from "vitest";
import { check } from "./check";

test("a static function stays in its file", () =>
  check(
    `
    //- a.c
    static void tick(void) {}
    //- b.c
    void tick(void) {}
    //- c.c
    void tick(void);
    char *go(void) { tick(); }`,
    `
    go -> tick@b.c:1`,
  ));

test("a prototype stands for the definitions of several platforms, and not for those of other projects", () =>
  check(
    `
    //- lib/include/clock.h
    int now(void);
    //- lib/unix/clock.c
    #include <clock.h>
    int now(void) {}
    //- lib/win/clock.c
    #include <clock.h>
    int now(void) {}
    //- lib/timer.c
    #include "clock.h"
    void run(void) { now(); }
    //- other/now.c
    int now(void) {}`,
    {
      calls: `
      run -> now@lib/include/clock.h:1 [now@lib/unix/clock.c:2, now@lib/win/clock.c:2]`,
      implements: `
      now@lib/unix/clock.c:2 -> now@lib/include/clock.h:1
      now@lib/win/clock.c:2 -> now@lib/include/clock.h:1`,
    },
  ));

test("macros call functions, and a function pointer is a value", () =>
  check(
    `
    //- a.c
    struct ops { void (*close)(int); };
    void log_line(void) {}
    #define LOG(x) do { log_line(); } while (0)
    void run(struct ops *ops) { LOG(1); ops->close(1); }`,
    `
    LOG -> log_line
    run -> LOG
    run -> close (value) [ops.close]`,
  ));

test("a class behind an export macro has its base, and its methods are defined elsewhere", () =>
  check(
    `
    //- oven.h
    namespace kiln {
    struct Heater { virtual void bake() = 0; };
    struct KILN_PUBLIC Oven : Heater { void bake() override; };
    }
    //- oven.cc
    #include "oven.h"
    using namespace kiln;
    void Oven::bake() {}
    //- main.cc
    #include "oven.h"
    void run(std::vector<std::unique_ptr<kiln::Oven>>& ovens) {
      for (auto& oven : ovens) oven->bake();
    }`,
    {
      calls: `
      run -> Oven.bake`,
      implements: `
      kiln.Oven -> kiln.Heater
      Oven.bake -> kiln.Heater.bake
      Oven.bake -> kiln.Oven.bake`,
    },
  ));

test("overloads, converting constructors and argument-dependent lookup", () =>
  check(
    `
    //- a.cc
    namespace db {
    struct Slice { Slice(const char*) {} };
    void put(Slice key) {}
    void put(int key) {}
    }
    void run(db::Slice key) { db::put("a"); db::put(1); put(key); }`,
    `
    run -> db.put@a.cc:3
    run -> db.put@a.cc:4
    run -> db.put@a.cc:3`,
  ));

test("known gap: a method of a template's argument is matched by name only", () =>
  check(
    `
    //- a.cc
    struct Oven { void bake() {} };
    template <class T> void run(T oven) { oven.bake(); }`,
    `
    run -> bake (receiver) [Oven.bake]`,
  ));
