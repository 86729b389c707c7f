import { test } from "vitest";
import { checkWiring } from "./check";

test("Flask: blueprints, class views and the test client", () =>
  checkWiring(
    `
    //- app.py
    from flask import Flask
    from flask.views import MethodView
    from notes import bp
    class Tags(MethodView):
        def put(self): pass
    app = Flask(__name__)
    app.register_blueprint(bp, url_prefix="/api")
    app.add_url_rule("/tags", view_func=Tags.as_view("tags"))
    //- notes.py
    from flask import Blueprint
    bp = Blueprint("notes", __name__, url_prefix="/replaced")
    @bp.route("/notes/<int:key>", methods=["GET", "POST"])
    def note(key): pass
    @bp.before_request
    def auth(): pass
    //- test_notes.py
    def test_note(client): client.post("/api/notes/1")
    `,
    {
      entries: `
        GET /api/notes/<int:key> -> note [auth]
        POST /api/notes/<int:key> -> note [auth]
        PUT /tags -> Tags.put`,
      calls: "test_note -> note (POST /api/notes/<int:key>)",
    },
  ));

test("Django: included modules and lists, and the routers of REST framework", () =>
  checkWiring(
    `
    //- urls.py
    from django.urls import include, path, re_path
    from notes import views
    old = [re_path(r"^all/$", views.index)]
    urlpatterns = [path("api/", include("notes.urls")), path("old/", include(old))]
    //- notes/__init__.py
    //- notes/urls.py
    from django.urls import path
    from rest_framework.routers import DefaultRouter
    from . import views
    router = DefaultRouter()
    router.register("notes", views.Notes)
    urlpatterns = [path("tags/", views.Tags.as_view())]
    urlpatterns += router.urls
    urlpatterns.append(path("own/", login_required(views.Tags.as_view())))
    //- notes/views.py
    from rest_framework import viewsets
    def index(request): pass
    class Tags(View):
        def post(self, request): pass
    class Unregistered(viewsets.ModelViewSet): pass
    class Notes(viewsets.ReadOnlyModelViewSet):
        def list(self, request): pass
        @action(detail=True, methods=["post"])
        def pin(self, request, pk): pass
    `,
    {
      entries: `
        ANY /old/all/ -> index
        POST /api/tags/ -> Tags.post
        POST /api/own/ -> Tags.post
        GET /api/notes/ -> Notes.list
        GET /api/notes/{pk}/ -> Notes
        POST /api/notes/{pk}/pin/ -> Notes.pin`,
    },
  ));

test("Django: decorators and generic views say which methods a view answers", () =>
  checkWiring(
    `
    //- urls.py
    from django.urls import path
    from rest_framework.routers import SimpleRouter
    import views
    router = SimpleRouter()
    router.register("eggs", views.Eggs)
    urlpatterns = [path("pay/", views.pay), path("sum/", views.total), path("hens/", views.Hens.as_view())] + router.urls
    //- views.py
    from django.views.decorators.http import require_POST
    from rest_framework import generics, mixins, viewsets
    @login_required
    @require_POST
    def pay(request): pass
    @api_view(["GET", "PUT"])
    def total(request): pass
    class Hens(generics.ListCreateAPIView):
        def post(self, request): pass
    class ListedViewSet(mixins.ListModelMixin, viewsets.GenericViewSet): pass
    class Eggs(ListedViewSet):
        def destroy(self, request, pk): pass
    //- shop/management/commands/prune.py
    class Command(BaseCommand):
        def handle(self): pass
    `,
    {
      entries: `
        POST /pay/ -> pay [login_required]
        GET /sum/ -> total
        PUT /sum/ -> total
        GET /hens/ -> Hens
        POST /hens/ -> Hens.post
        GET /eggs/ -> Eggs
        DELETE /eggs/{pk}/ -> Eggs.destroy
        command prune -> Command.handle`,
    },
  ));

test("where a test mounts a router does not change the application's routes", () =>
  checkWiring(
    `
    //- notes.py
    from fastapi import APIRouter, Depends, FastAPI
    router = APIRouter(dependencies=[Depends(signed_in)])
    @router.get("/notes")
    def show(): pass
    FastAPI().include_router(router, prefix="/api")
    //- tests/test_notes.py
    from fastapi import FastAPI
    from notes import router
    FastAPI().include_router(router)
    `,
    { entries: "GET /api/notes -> show [signed_in]" },
  ));

test("a view set serves the actions that it inherits, each once", () =>
  checkWiring(
    `
    //- urls.py
    from django.urls import include, path
    from rest_framework.decorators import action
    from rest_framework.routers import SimpleRouter
    from rest_framework.viewsets import GenericViewSet
    class FileViewSet(GenericViewSet):
        def list(self, request): pass
        @action(methods=["post"], detail=False)
        def email(self, request): pass
    class SearchViewSet(FileViewSet): pass
    router = SimpleRouter()
    router.register("files", SearchViewSet)
    urlpatterns = [path("api/", include(router.urls))]`,
    {
      entries: `
        GET /api/files/ -> FileViewSet.list
        POST /api/files/email/ -> FileViewSet.email`,
    },
  ));
