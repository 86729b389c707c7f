import { test } from "vitest";
import { check } from "./check";

test("overloads are chosen by arity, and then by argument types", () =>
  check(
    `
    //- P.java
    class P {
      int pad(int n) { return pad(n, 0); }
      int pad(int n, int m) { return pad("a"); }
      int pad(String s) { return pad(this); }
      int pad(Object o) { return pad(Other.unknown()); }
    }`,
    `
    P.pad@P.java:2 -> P.pad@P.java:3
    P.pad@P.java:3 -> P.pad@P.java:4
    P.pad@P.java:4 -> P.pad@P.java:5
    P.pad@P.java:5 -> unknown (external)
    P.pad@P.java:5 -> pad (several) [P.pad@P.java:2, P.pad@P.java:4, P.pad@P.java:5]`,
  ));

test("imports, generics and lambdas type a receiver", () =>
  check(
    `
    //- a/Box.java
    package a;
    public class Box<T> {
      public interface Visitor<V> { void visit(V value); }
      public static <U> Box<U> of(U value) { return null; }
      public void each(Visitor<T> visitor) {}
    }
    //- b/Egg.java
    package b;
    import static a.Box.of;
    class Egg {
      void crack() {}
      void run() { of(new Egg()).each(egg -> egg.crack()); }
    }`,
    `
    Egg.run -> Box.of
    Egg.run -> Egg
    Egg.run -> Box.each
    Egg.run -> Egg.crack`,
  ));

test("an override of a generic method is not an overload", () =>
  check(
    `
    //- A.java
    interface Sink<T> { void put(T value); }
    class Words implements Sink<String> {
      public void put(String value) {}
      void put(int a, int b) { put(""); }
    }`,
    {
      calls: `
      Words.put@A.java:4 -> Words.put@A.java:3`,
      implements: `
      Words -> Sink
      Words.put@A.java:3 -> Sink.put`,
    },
  ));

test("of two projects with the same class, the nearer is meant", () =>
  check(
    `
    //- one/src/p/Util.java
    package p; class Util { static void go() {} }
    //- two/src/p/Util.java
    package p; class Util { static void go() {} }
    //- two/test/p/Main.java
    package p; class Main { void run() { Util.go(); } }`,
    `
    Main.run -> Util.go@two/src/p/Util.java:1`,
  ));
