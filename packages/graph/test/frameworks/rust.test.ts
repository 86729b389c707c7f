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
