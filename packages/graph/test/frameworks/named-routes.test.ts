import { test } from "vitest";
import { checkWiring } from "./check";

test("Django's and Flask's tests may name a route, and a name that is not found is a gap", () =>
  checkWiring(
    `
    //- shop/urls.py
    from django.urls import path, include
    from rest_framework.routers import SimpleRouter
    from rest_framework.viewsets import ViewSet
    def item(request): pass
    class HenViewSet(ViewSet):
        lookup_field = "slug"
        def retrieve(self): pass
        def list(self): pass
    router = SimpleRouter()
    router.register("hens", HenViewSet, basename="bird")
    urlpatterns = [
        path("items/<pk>/", item, name="detail"),
        path("flock/", HenViewSet.as_view({"get": "list"})),
        path("", include(router.urls)),
    ]
    //- blog/urls.py
    from django.urls import path
    def post(request): pass
    urlpatterns = [path("posts/<pk>/", post, name="detail")]
    //- site.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/")
    def home(): pass
    //- test_all.py
    def by_namespace(client): client.get(reverse("blog:detail", args=[1]))
    def by_either(client): client.get(reverse("detail"))
    def by_basename(client):
        url = reverse("bird-detail") + "?full=1"
        client.get(url)
    def by_endpoint(client): client.get(url_for("home"))
    def by_nothing(client): client.get(reverse("gone"))
    def by_operator(client): client.get("/items/%d/" % 1)
    def by_method(client): client.get("/{}/1/".format("posts"))`,
    {
      entries: `
        ANY /items/<pk>/ -> item
        GET /flock/ -> HenViewSet.list
        GET /hens/ -> HenViewSet.list
        GET /hens/{slug}/ -> HenViewSet.retrieve
        ANY /posts/<pk>/ -> post
        GET / -> home`,
      calls: `
        by_namespace -> post (GET /posts/<pk>/)
        by_either -> ambiguous (GET detail)
        by_basename -> HenViewSet.retrieve (GET /hens/{slug}/)
        by_endpoint -> home (GET /)
        by_nothing -> ambiguous (GET gone)
        by_operator -> item (GET /items/<pk>/)
        by_method -> post (GET /posts/<pk>/)`,
    },
  ));

test("Rails's tests may use a route's helper, or name the action of their controller", () =>
  checkWiring(
    `
    //- config/routes.rb
    Rails.application.routes.draw do
      namespace :admin do
        resources :stories, only: [:index, :edit] do
          post :hide, on: :member
          get "votes"
        end
        draw :reports
      end
      %w[faq help].each { |page| get page, to: "admin/stories#index" }
    end
    //- config/routes/reports.rb
    get "totals", to: "stories#index", as: :sums
    //- app/controllers/admin/stories_controller.rb
    class Admin::StoriesController
      def index; end
      def edit; end
      def hide; end
      def votes; end
    end
    //- test/controllers/admin/stories_controller_test.rb
    def a; get admin_stories_url; end
    def b
      get edit_admin_story_path(1)
      post hide_admin_story_path(1)
      get admin_story_votes_path(1)
      get :index
    end`,
    {
      entries: `
        GET /admin/stories -> StoriesController.index
        GET /admin/stories/:id/edit -> StoriesController.edit
        POST /admin/stories/:id/hide -> StoriesController.hide
        GET /admin/stories/:story_id/votes -> StoriesController.votes
        GET /admin/totals -> StoriesController.index
        GET /faq -> StoriesController.index
        GET /help -> StoriesController.index`,
      calls: `
        a -> StoriesController.index (GET /admin/stories)
        b -> StoriesController.edit (GET /admin/stories/:id/edit)
        b -> StoriesController.hide (POST /admin/stories/:id/hide)
        b -> StoriesController.votes (GET /admin/stories/:story_id/votes)
        b -> StoriesController.index (index)`,
    },
  ));

test("a Laravel route's name starts with those of its groups", () =>
  checkWiring(
    `
    //- composer.json
    { "require": { "laravel/framework": "*" } }
    //- routes/web.php
    <?php
    class Hens { function index() {} function show() {} function feed() {} }
    Route::name('farm.')->group(function () {
        Route::resource('hens', Hens::class)->only('index', 'show');
        Route::post('/feed', [Hens::class, 'feed'])->name('feed');
    });
    //- tests/HensTest.php
    <?php
    class HensTest { function run() { $this->get(route('farm.hens.show', 1)); $this->post(route('farm.feed')); } }`,
    {
      calls: `
        HensTest.run -> Hens.show (GET /hens/{hen})
        HensTest.run -> Hens.feed (POST /feed)`,
    },
  ));
