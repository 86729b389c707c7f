import { test } from "vitest";
import { checkWiring } from "./check";

test("settings give an application its context path and fill in its placeholders", () =>
  checkWiring(
    `
    //- shop/src/main/resources/application.yml
    server:
      servlet:
        contextPath: "/shop" # Behind the proxy.
    api.prefix: \${api.root}/v2
    api:
      root: /api
    ---
    server.servlet.context-path: /dev
    //- shop/src/main/java/Cart.java
    import org.springframework.web.bind.annotation.*;
    class Cart { @GetMapping("\${api.prefix:/old}/\${unset:cart}") void show() {} }
    //- shop/src/test/java/CartTest.java
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
    class CartTest { void shows() { get("/api/v2/cart"); } }
    //- bank/src/main/resources/application.properties
    spring.webflux.base-path = /bank
    //- bank/src/main/kotlin/Loans.kt
    import org.springframework.web.bind.annotation.*
    class Loans {
      @GetMapping("\\\${api.prefix:/old}/loans")
      fun list() {}
    }
    `,
    {
      entries: "GET /shop/api/v2/cart -> Cart.show \n GET /bank/old/loans -> Loans.list",
      calls: "CartTest.shows -> Cart.show (GET /shop/api/v2/cart)",
    },
  ));

test("an annotation of the project's own stands for the mapping that it bears", () =>
  checkWiring(
    `
    //- z/Marks.java
    package z;
    import org.springframework.web.bind.annotation.*;
    @RequestMapping("/v1") @interface Api {}
    @GetMapping("/audit") @interface Audit {}
    @RequestMapping(method = RequestMethod.POST) @interface JsonPost { String value() default ""; }
    @interface Timed {}
    //- z/Lamps.java
    package z;
    import org.springframework.web.bind.annotation.*;
    @RestController @Api @Timed
    class Lamps {
      @Audit void audit() {}
      @JsonPost("/on") void on() {}
      @JsonPost void add() {}
      @Timed @Deprecated void helper() {}
    }
    `,
    { entries: "GET /v1/audit -> Lamps.audit \n POST /v1/on -> Lamps.on \n POST /v1 -> Lamps.add" },
  ));

test("a controller serves the mappings of its interface, with its own prefix if it has one", () =>
  checkWiring(
    `
    //- Pets.java
    import org.springframework.web.bind.annotation.*;
    @RequestMapping("/pets")
    interface PetApi { @GetMapping("/{id}") void show(int id); @PostMapping void add(); }
    @RestController
    class Pets implements PetApi { @Override public void show(int id) {} @PutMapping public void add() {} }
    @RestController @RequestMapping("/cats")
    class Cats implements PetApi { public void show(int id) {} public void add() {} }
    `,
    {
      entries: `
        GET /pets/{id} -> Pets.show
        PUT /pets -> Pets.add
        GET /cats/{id} -> Cats.show
        POST /cats -> Cats.add`,
    },
  ));

test("functional routes nest, and a predicate may hold the method and the path", () =>
  checkWiring(
    `
    //- Routes.java
    import org.springframework.web.servlet.function.*;
    class Shop { void list() {} void buy() {} }
    class Routes {
      static final String API = "/api";
      Object built(Shop shop) {
        return route()
          .path("/old", old -> old.GET("/all", shop::list))
          .nest(RequestPredicates.path(API).and(accept(JSON)), api -> api.POST("/buy", shop::buy));
      }
      Object chained(Shop shop) {
        return route(GET("/a").and(accept(JSON)), shop::list).andRoute(RequestPredicates.PUT("/b"), shop::buy);
      }
    }
    //- Dsl.kt
    import org.springframework.web.reactive.function.server.*
    fun routes(shop: Shop) = coRouter {
      "/dsl".nest {
        accept(JSON).nest { GET("/all", shop::list) }
      }
    }
    `,
    {
      entries: `
        GET /dsl/all -> Shop.list
        GET /old/all -> Shop.list
        POST /api/buy -> Shop.buy
        GET /a -> Shop.list
        PUT /b -> Shop.buy`,
    },
  ));

test("a Kotlin listener is named after its event, wherever that is declared", () =>
  checkWiring(
    `
    //- Events.kt
    import org.springframework.context.event.EventListener
    sealed class Change {
      class Added : Change()
      object Reset : Change()
    }
    class Index {
      @EventListener(ApplicationReadyEvent::class)
      fun start() {}
      @EventListener
      fun logIn(event: AuthenticationSuccessEvent) {}
      @EventListener(Change.Reset::class)
      fun clear() {}
      @EventListener
      fun update(event: Change) {}
    }
    //- Shelf.kt
    fun add() { publisher.publishEvent(Change.Added()) }
    fun reset() { publisher.publishEvent(Change.Reset) }
    `,
    {
      entries: `
        listener ApplicationReadyEvent -> Index.start
        listener AuthenticationSuccessEvent -> Index.logIn
        listener Reset -> Index.clear
        listener Change -> Index.update`,
      calls: `
        add -> Index.update (Added)
        reset -> Index.clear (Reset)
        reset -> Index.update (Reset)`,
    },
  ));
