import { test } from "vitest";
import { checkWiring } from "./check";

test("axum: a layer covers only the routes before it", () =>
  checkWiring(
    `
    //- src/main.rs
    use axum::{routing::get, Router};
    async fn list() {}
    async fn add() {}
    fn notes() -> Router {
        Router::new().route("/notes", get(list).post(add)).layer(auth).route("/open", get(list))
    }
    fn main() { let app = Router::new().nest("/api", notes()); }
    `,
    {
      entries: `
        GET /api/notes -> list [auth]
        POST /api/notes -> add [auth]
        GET /api/open -> list`,
    },
  ));

test("Actix: scopes hold attributes, resources and configuring functions", () =>
  checkWiring(
    `
    //- src/main.rs
    use actix_web::{get, test, web, App};
    #[get("/notes/{id}")]
    async fn show() {}
    async fn add() {}
    fn config(cfg: &mut web::ServiceConfig) {
        cfg.service(web::resource("/notes").route(web::post().to(add)));
    }
    fn main() { App::new().service(web::scope("/api").service(show).configure(config).wrap(auth)); }
    fn shows() { test::TestRequest::get().uri("/api/notes/1"); }
    `,
    {
      entries: `
        GET /api/notes/{id} -> show [auth]
        POST /api/notes -> add [auth]`,
      calls: "shows -> show (GET /api/notes/{id})",
    },
  ));

test("Rocket: lists of routes are followed to where they are mounted", () =>
  checkWiring(
    `
    //- src/main.rs
    use rocket::{get, routes, Route};
    #[get("/notes/<id>?<full>")]
    fn show() {}
    fn all() -> Vec<Route> {
        let mut routes = Vec::new();
        routes.append(&mut routes![show]);
        routes
    }
    fn launch(base: &str) { rocket::build().mount([base, "/api"].concat(), all()); }
    fn shows(client: Client) { client.get("/api/notes/1"); }
    `,
    { entries: "GET /api/notes/<id> -> show", calls: "shows -> show (GET /api/notes/<id>)" },
  ));

test("Rocket: paths inside `routes!`, the general attribute, and the routes of a test module", () =>
  checkWiring(
    `
    //- Cargo.toml
    [package]
    name = "farm"
    //- src/main.rs
    use rocket::routes;
    mod hens;
    fn more() -> Vec<Route> { routes![crate::hens::feed] }
    fn all() -> Vec<Route> {
        let mut found = routes![hens::list];
        found.append(&mut more());
        found
    }
    fn launch() { rocket::build().mount("/hens", all()); }
    #[cfg(test)]
    mod tests { #[get("/stub")] fn stub() {} }
    //- src/hens.rs
    use rocket::route;
    #[route(GET, uri = "/all")]
    pub fn list() {}
    #[route("/feed?<kind>", method = PUT, data = "<body>")]
    pub fn feed() {}
    `,
    { entries: "GET /hens/all -> list \n PUT /hens/feed -> feed \n test GET /stub -> tests.stub" },
  ));
