import { test } from "vitest";
import { check } from "./check";

test("calls cross packages, fields, embedding and several results", () =>
  check(
    `
    //- go.mod
    module example.test/mill
    //- grain/v2/bin.go
    package grain
    type base struct{}
    type Bin struct{ *base }
    func New() ([]*Bin, error) { return nil, nil }
    //- grain/v2/fill.go
    package grain
    func (b *base) Fill() {}
    //- api/s.go
    package api
    import "example.test/mill/grain/v2"
    func Run() {
      bins, err := grain.New()
      for _, bin := range bins { bin.Fill() }
      err.Error()
    }`,
    `
    Run -> New
    Run -> base.Fill
    Run -> Error (external)`,
  ));

test("a type implements the interfaces whose methods it has, in its own module only", () =>
  check(
    `
    //- a/go.mod
    module example.test/a
    //- a/ring.go
    package a
    type Ring[T any] struct{}
    type Sized interface{ Len() int }
    type Named interface{ Len() string }
    type Full interface{ Sized; Cap() int }
    //- a/len.go
    package a
    func (r *Ring[T]) Len() int { return 0 }
    //- b/go.mod
    module example.test/b
    //- b/b.go
    package b
    type Counted interface{ Len() int }`,
    {
      implements: `
      Ring -> Sized
      Ring.Len -> Sized.Len
      Full -> Sized`,
    },
  ));

test("build constraints pick a variant, and the others are listed", () =>
  check(
    `
    //- open_linux.go
    package a
    func open() {}
    //- open_windows.go
    package a
    func open() {}
    func retry() { open() }
    //- a.go
    package a
    func run() { open() }`,
    `
    run -> open@open_linux.go:2 [open@open_linux.go:2, open@open_windows.go:2]
    retry -> open@open_windows.go:2`,
  ));

test("a type switch types its variable, and a function field is a value", () =>
  check(
    `
    //- a.go
    package a
    type Cat struct{ hook func() }
    func (Cat) Speak() {}
    func run(x any) {
      switch v := x.(type) {
      case Cat:
        v.Speak()
        v.hook()
      }
    }`,
    `
    run -> Cat.Speak
    run -> hook (value) [Cat.hook]`,
  ));
