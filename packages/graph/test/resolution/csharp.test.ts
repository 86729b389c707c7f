import { expect, test } from "vitest";
import { resolveSources } from "../../src/builtin/sources";
import { check, filesOf } from "./check";
import { csharpProject } from "./csharp-project";

test("project files settle global usings, partial classes and #if", () =>
  check(
    csharpProject,
    `
    Program.cs -> Pump@Core/Pump.Parts.cs:2
    Program.cs -> Tools.Prime@Core/Pump.Parts.cs:5 [Tools.Prime@Core/Pump.Parts.cs:5, Tools.Prime@Core/Pump.Parts.cs:7]
    Program.cs -> Pump.Run@Core/Pump.cs:3
    Program.cs -> Pump.Stop
    Pump.Stop -> Pump.Run@Core/Pump.cs:3
    Tools.Prime@Core/Pump.Parts.cs:5 -> Pump@Core/Pump.Parts.cs:2`,
  ));

test("overloads are chosen by names, defaults, type arguments and nullability", () =>
  check(
    `
    //- P.cs
    class P {
      void Put(int size, bool wide = false) { Put(1); }
      void Put(int size) { Put(wide: true, size: 1); }
      void Put<T>(int size) { int? n = 1; Put(n); }
      void Put(int? size) { Put<string>(1); }
    }`,
    `
    P.Put@P.cs:2 -> P.Put@P.cs:3
    P.Put@P.cs:3 -> P.Put@P.cs:2
    P.Put@P.cs:4 -> P.Put@P.cs:5
    P.Put@P.cs:5 -> P.Put@P.cs:4`,
  ));

test("this is typed as an argument and as what is indexed", () =>
  check(
    `
    //- P.cs
    class P {
      void Put(P other) { this[0].Put(this); }
      void Put(string text) {}
      P this[int at] => this;
    }`,
    `
    P.Put@P.cs:2 -> P.this[]
    P.Put@P.cs:2 -> P.Put@P.cs:2`,
  ));

test("a namespace beside the code comes before a class that the file imports", () =>
  check(
    `
    //- Parser.cs
    namespace Scan.Parser;
    class Parser { public static void Read() {} }
    //- Job.cs
    using Scan.Parser;
    namespace Scan;
    class Job { void Run() { Parser.Parser.Read(); } }`,
    "Job.Run -> Parser.Read",
  ));

test("an extension method needs its namespace and a receiver that fits, and yields to a real method", () =>
  check(
    `
    //- Text.cs
    namespace Tools { static class Text {
      public static int Words(this string text) => 1;
      public static void Crack(this Egg egg) {}
      public static void Crack(this Egg egg, int times) {}
      public static void Each<T>(this IEnumerable<T> items, Action<T> visit) {}
    } }
    //- Egg.cs
    using Tools;
    class Egg {
      public void Crack() {}
      void Run(List<Egg> eggs) { "a".Words(); eggs.Each(egg => egg.Crack(2)); eggs[0]?.Crack(); Outside.Value.Words(); }
    }
    //- Far.cs
    class Far { void Run() { "a".Words(); } }`,
    `
    Egg.Run -> Text.Words
    Egg.Run -> Text.Each
    Egg.Run -> Text.Crack@Text.cs:4
    Egg.Run -> Egg.Crack
    Egg.Run -> Words (several) [Text.Words]
    Far.Run -> Words (external)`,
  ));

test("types flow through primary constructors, await, patterns, out variables and local functions", () =>
  check(
    `
    //- A.cs
    class Egg { public void A() {} public void B() {} public void C() {} public void D() {} }
    class Box { }
    class Box<T> { public T Item { get; set; } }
    record Order(Box<Egg> Box);
    class Cook(Dictionary<string, Egg> eggs) {
      async Task Run(Task<Order> order, object thing) {
        (await order).Box.Item.A();
        if (thing is Egg { } egg) egg.B();
        if (eggs.TryGetValue("a", out var found)) found.C();
        Next().D();
        Egg Next() => new();
      }
    }`,
    `
    Cook.Run -> Egg.A
    Cook.Run -> Egg.B
    Cook.Run -> TryGetValue (external)
    Cook.Run -> Egg.C
    Cook.Run -> Cook.Run.Next
    Cook.Run -> Egg.D
    Cook.Run.Next -> Egg`,
  ));

test("methods and properties implement those of an interface, and a method that is not virtual is only hidden", () =>
  check(
    `
    //- A.cs
    interface IDoor { string Name { get; } void Open(); void Shut(); }
    class Frame { public void Paint() {} }
    class Door : Frame, IDoor { public string Name { get; set; } public void Open() {} void IDoor.Shut() {} public new void Paint() {} }`,
    {
      implements: `
      Door -> Frame
      Door -> IDoor
      Door.Name -> IDoor.Name
      Door.Open -> IDoor.Open
      Door.Shut -> IDoor.Shut`,
    },
  ));

test("operators, indexers, base constructors and using are calls", () =>
  check(
    `
    //- A.cs
    class Root { public Root() {} }
    class Sum : Root {
      Sum() {}
      public static Sum operator +(Sum a, Sum b) => a;
      public int this[int at] => at;
      public void Dispose() {}
      void Run(Sum a) { using var b = a + a; var c = b[0]; }
    }`,
    `
    Sum.Sum -> Root.Root
    Sum.Run -> Sum.operator+
    Sum.Run -> Sum.this[]
    Sum.Run -> Sum.Dispose`,
  ));

test.each(["\n", "\r\n"])(
  "of two heads of one method the modern one is read, and the other is a gap (%j)",
  async (end) => {
    const [{ path, text }] = filesOf(`
    //- A.cs
    class A {
    #if NET20
      void Old() {
    #else
      void New() {
    #endif
      }
    }`);
    const [file] = await resolveSources([{ path, text: text.replaceAll("\n", end) }]);
    expect(file.symbols.map(({ name }) => name)).toEqual(["A.cs", "A", "New"]);
    expect(file.damaged.flatMap(({ names }) => names)).toEqual(["void", "Old"]);
  },
);
