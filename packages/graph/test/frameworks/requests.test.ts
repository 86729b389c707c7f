import { test } from "vitest";
import { checkWiring } from "./check";

test("a request leads from the browser to a FastAPI handler, through every prefix", () =>
  checkWiring(
    `
    //- web/paths.ts
    export const paths = { notes: "/notes" };
    //- web/api.ts
    import axios from "axios";
    import { paths } from "./paths";
    const http = axios.create({ baseURL: "/api" });
    export function dropNote(id: number) { return http.delete(\`\${paths.notes}/\${id}\`); }
    export function latest() { return fetch("/api/notes/latest?full=1"); }
    export function weather() { return fetch("https://example.com/api/notes/latest"); }
    export function send(path: string, method: string) { return fetch("/api" + path, { method }); }
    //- web/page.ts
    import { send } from "./api";
    function open(id) { send(\`/notes/\${id}\`, "GET"); }
    //- server/main.py
    from fastapi import FastAPI
    from notes import router
    PREFIX = "/api"
    app = FastAPI()
    app.include_router(router, prefix=PREFIX)
    //- server/notes.py
    from fastapi import APIRouter
    router = APIRouter(prefix="/notes")
    @router.delete("/{key}")
    def remove(key): pass
    @router.get("/latest")
    def newest(): pass
    @router.get("/{key}")
    def read(key): pass
    `,
    {
      entries: `
        DELETE /api/notes/{key} -> remove
        GET /api/notes/latest -> newest
        GET /api/notes/{key} -> read`,
      calls: `
        dropNote -> remove (DELETE /api/notes/{key})
        latest -> newest (GET /api/notes/latest)
        weather -> external (GET https://example.com/api/notes/latest)
        send -> ambiguous (ANY /api{?})
        open -> read (GET /api/notes/{key})`,
    },
  ));
