import { test } from "vitest";
import { checkWiring } from "./check";

test("gin: groups are followed into other files, and a test's request finds its handler", () =>
  checkWiring(
    `
    //- main.go
    package main
    import "github.com/gin-gonic/gin"
    const base = "/api"
    func main() {
      g := gin.New()
      api := g.Group(base, auth)
      addNotes(api.Group("/notes"))
      g.Match([]string{"GET", "HEAD"}, "/health", health)
      api.Static("/images/", "./uploads")
    }
    func auth(c *gin.Context) {}
    func health(c *gin.Context) {}
    //- notes.go
    package main
    import "github.com/gin-gonic/gin"
    type Notes struct{}
    func (n *Notes) Remove(c *gin.Context) {}
    func addNotes(r *gin.RouterGroup) {
      notes := Notes{}
      r.DELETE("/:id", owner, notes.Remove)
    }
    //- notes_test.go
    package main
    import ("fmt"; "net/http"; "net/http/httptest")
    func TestRemove(id int) { httptest.NewRequest(http.MethodDelete, fmt.Sprintf("/api/notes/%d", id), nil) }
    `,
    {
      entries: `
        DELETE /api/notes/:id -> Notes.Remove [auth, owner]
        GET /api/images/*filepath -> ? [auth]
        GET /health -> health
        HEAD /health -> health`,
      calls: "TestRemove -> Notes.Remove (DELETE /api/notes/:id)",
    },
  ));

test("Echo: middleware comes after the handler", () =>
  checkWiring(
    `
    //- main.go
    package main
    import "github.com/labstack/echo/v4"
    func list(c echo.Context) error { return nil }
    func main() {
      e := echo.New()
      e.Use(logged)
      e.Group("/api").GET("/notes", list, auth)
    }
    `,
    { entries: "GET /api/notes -> list [logged, auth]" },
  ));

test("chi: blocks and mounted routers add their prefixes", () =>
  checkWiring(
    `
    //- main.go
    package main
    import ("net/http"; "github.com/go-chi/chi/v5")
    func list(w http.ResponseWriter, r *http.Request) {}
    func admin() http.Handler {
      r := chi.NewRouter()
      r.With(auth).Post("/users", list)
      return r
    }
    func main() {
      r := chi.NewRouter()
      r.Route("/notes", func(r chi.Router) {
        r.Use(paged)
        r.Get("/all", list)
      })
      r.Mount("/admin", admin())
    }
    `,
    {
      entries: `
        GET /notes/all -> list [paged]
        POST /admin/users -> list [auth]`,
    },
  ));

test("gorilla/mux: a route may be built in steps", () =>
  checkWiring(
    `
    //- main.go
    package main
    import ("net/http"; "github.com/gorilla/mux")
    func list(w http.ResponseWriter, r *http.Request) {}
    func main() {
      api := mux.NewRouter().PathPrefix("/api").Subrouter()
      api.HandleFunc("/notes", list).Methods(http.MethodGet, "POST")
      api.Methods("PUT").Path("/tags").HandlerFunc(list)
    }
    `,
    {
      entries: `
        GET /api/notes -> list
        POST /api/notes -> list
        PUT /api/tags -> list`,
    },
  ));

test("net/http: a pattern may name its method, and a stripped prefix counts", () =>
  checkWiring(
    `
    //- main.go
    package main
    import "net/http"
    func show(w http.ResponseWriter, r *http.Request) {}
    func main() {
      api := http.NewServeMux()
      api.Handle("GET /notes/{id}", http.HandlerFunc(show))
      http.Handle("/api/", http.StripPrefix("/api", api))
    }
    `,
    {
      entries: "GET /api/notes/{id} -> show",
    },
  ));

test("a group is followed through a field, and through the method of an interface", () =>
  checkWiring(
    `
    //- main.go
    package main
    import "github.com/gin-gonic/gin"
    type Module interface { Register(group *gin.RouterGroup) }
    type Users struct{}
    func (u *Users) Register(group *gin.RouterGroup) { group.GET("/users", show) }
    type Server struct { v1 *gin.RouterGroup }
    func (s *Server) setUp(module Module) {
      s.v1 = gin.New().Group("/v1", cors.Default())
      module.Register(s.v1)
    }
    func (s *Server) more() { s.v1.POST("/more", show) }
    func show() {}
    `,
    { entries: "GET /v1/users -> show [cors.Default] \n POST /v1/more -> show [cors.Default]" },
  ));
