import { expect, test } from "vitest";
import { resolveSources } from "../../src/builtin/sources";
import { check } from "./check";

test("Kotlin and Java call each other, through properties, getters and a file's class", () =>
  check(
    `
    //- Tax.java
    package z;
    public class Tax {
      public Till getTill() { return TillKt.make(); }
      public int add(Till till) { return till.getTax().add(null); }
    }
    //- till.kt
    package z
    class Till(val tax: Tax) { fun ring() = tax.add(this) }
    fun make() = Tax().till
    fun total() = make().ring()`,
    `
    Tax.getTill -> make
    Tax.add -> Till.tax
    Tax.add -> Tax.add
    Till.ring -> Tax.add
    make -> Tax
    total -> make
    total -> Till.ring`,
  ));

test("a lambda's receiver comes before the class around it, and a member before an extension", () =>
  check(
    `
    //- a.kt
    class Door { fun open() {} }
    fun Door.open() {}
    infix fun Door.lock(code: Int) = this
    fun door(block: Door.() -> Unit) {}
    class Hall {
      fun open() {}
      fun inside() = door { open() }
      fun outside(doors: List<Door>) = doors.forEach { open() }
      fun scoped(door: Door) = door.let { with(it) { this lock 1 } }
      companion object { fun make() = Hall() }
    }
    fun main() = Hall.make().open()`,
    `
    Hall.inside -> door
    Hall.inside -> Door.open
    Hall.outside -> forEach (external)
    Hall.outside -> Hall.open
    Hall.scoped -> let (external)
    Hall.scoped -> with (external)
    Hall.scoped -> lock
    Hall.Companion.make -> Hall
    main -> Hall.Companion.make
    main -> Hall.open`,
  ));

test("names, defaults, smart casts and operators choose the function", () =>
  check(
    `
    //- a.kt
    fun pad(width: Int = 0) {}
    fun pad(text: String = "", fill: Char = ' ') {}
    class Sum { operator fun plus(other: Sum) = this }
    fun named() = pad(fill = 'x')
    fun cast(value: Any) { if (value is Int) pad(value) }
    fun unsure() = pad(outside())
    fun add(a: Sum) = a + a`,
    `
    named -> pad@a.kt:2
    cast -> pad@a.kt:1
    unsure -> outside (external)
    unsure -> pad (several) [pad@a.kt:1, pad@a.kt:2]
    add -> Sum.plus`,
  ));

test("an actual declaration implements the expected one, and an override its base", () =>
  check(
    `
    //- common/a.kt
    expect fun now(): Long
    interface Clock { fun tick(by: Int) }
    //- jvm/a.kt
    actual fun now(): Long = 0
    class Watch : Clock { override fun tick(by: Int) { now() } }`,
    {
      calls: "Watch.tick -> now@common/a.kt:1",
      implements: `
      now@jvm/a.kt:1 -> now@common/a.kt:1
      Watch -> Clock
      Watch.tick -> Clock.tick`,
    },
  ));

test.each([
  "class A { fun f() = 1 }",
  "fun f(where: A?) {\n  where?.let { load<A>(it) }\n}",
  'fun f(a: Any) = when (a) {\n  is A if (a.b) -> $$"$x"\n  is B if a.c -> "//"\n  else -> g { } get a\n}',
  "@Target(A.B)\nannotation class C(val d: Array<E> = [])",
  "class A {\n  val b\n    @OptIn(C::class)\n    get() = 1\n}",
])("what the grammar alone misreads is parsed: %j", async (text) => {
  const [file] = await resolveSources([{ path: "a.kt", text: `${text}\n` }]);
  expect(file.damaged).toEqual([]);
  expect(file.symbols.length).toBeGreaterThan(1);
});
