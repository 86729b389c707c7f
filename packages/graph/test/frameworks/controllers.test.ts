import { test } from "vitest";
import { checkWiring } from "./check";

test("Spring in Java", () =>
  checkWiring(
    `
    //- z/Lamps.java
    package z;
    import org.springframework.web.bind.annotation.*;
    import org.springframework.context.event.EventListener;
    class Lit {}
    abstract class Listed { @GetMapping("\${lamps.all:/all}") void all() {} }
    @RequestMapping(Lamps.BASE + "/lamps")
    class Lamps extends Listed {
      static final String BASE = "/api";
      @PostMapping("/{id}") @PreAuthorize("x") void on() { events.publishEvent(new Lit()); }
      @RequestMapping(path = {"a", "b"}, method = RequestMethod.GET) void list() {}
      @EventListener void seen(Lit event) {}
      @Scheduled(fixedRate = 5) void dim() {}
    }
    //- z/LampTest.java
    package z;
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
    class LampTest { void lights() { mvc.perform(post("/api/lamps/1")); } }
    `,
    {
      entries: `
        POST /api/lamps/{id} -> Lamps.on [PreAuthorize]
        GET /api/lamps/all -> Listed.all
        GET /api/lamps/a -> Lamps.list
        GET /api/lamps/b -> Lamps.list
        listener Lit -> Lamps.seen
        timer dim -> Lamps.dim`,
      calls: `
        Lamps.on -> Lamps.seen (Lit)
        LampTest.lights -> Lamps.on (POST /api/lamps/{id})`,
    },
  ));

test("Spring in Kotlin", () =>
  checkWiring(
    `
    //- Books.kt
    import org.springframework.web.bind.annotation.*
    import org.springframework.test.web.servlet.get
    const val BASE = "api"
    @RestController
    @RequestMapping(value = [BASE], produces = ["text/plain"])
    class Books(val shelf: String) {
      @GetMapping("books/{id}", "tomes/{id}")
      fun show(id: String) = id
    }
    fun reads(id: String) {
      mockMvc.get("/api/books/$id") { accept = 1 }
    }
    `,
    {
      entries: `
        GET /api/books/{id} -> Books.show
        GET /api/tomes/{id} -> Books.show`,
      calls: "reads -> Books.show (GET /api/books/{id})",
    },
  ));

test("ASP.NET Core, Hangfire and MediatR", () =>
  checkWiring(
    `
    //- Base.cs
    [Route("api/[controller]")]
    class Base : ControllerBase {}
    //- Hens.cs
    using MediatR;
    using Hangfire;
    class Feed {}
    class FeedHandler : IRequestHandler<Feed> { public void Handle(Feed feed) {} }
    class HensController : Base {
      [Authorize] [HttpGet("{id}", Name = "x")] public void Show() { mediator.Send(new Feed()); }
      [HttpPost] [Route("/coop")] public void Add() {}
      void Check(int id) { client.GetAsync($"/api/hens/{id}"); }
      void Plan() { RecurringJob.AddOrUpdate("nightly", () => Add(), Cron.Daily); }
    }
    //- Program.cs
    var app = WebApplication.CreateBuilder(args).Build();
    var eggs = app.MapGroup("/eggs").RequireAuthorization();
    eggs.MapGet("/{id}", (int id) => id);
    `,
    {
      entries: `
        GET /api/Hens/{id} -> HensController.Show [Authorize]
        POST /coop -> HensController.Add
        GET /eggs/{id} -> GET /{id} [RequireAuthorization]
        timer nightly -> HensController.Plan.AddOrUpdate nightly
        listener Feed -> FeedHandler.Handle`,
      calls: `
        HensController.Show -> FeedHandler.Handle (Feed)
        HensController.Check -> HensController.Show (GET /api/Hens/{id})`,
    },
  ));

test("Rails", () =>
  checkWiring(
    `
    //- Gemfile
    gem "rails"
    //- config/routes.rb
    Rails.application.routes.draw do
      root "hens#index"
      get "/all" => "hens#index"
      resources :hens, only: %i[index] do
        member do
          post :feed
        end
        get :index, on: :collection
        resource :nest, only: :show
      end
      namespace :admin do
        resources :hens, only: [:index]
      end
    end
    //- app/controllers/hens_controller.rb
    class HensController
      def index; end
      def feed
        FeedJob.set(wait: 1).perform_later(1)
      end
    end
    //- app/controllers/admin/hens_controller.rb
    module Admin
      class HensController
        def index; end
      end
    end
    //- app/jobs/feed_job.rb
    class FeedJob < ActiveJob::Base
      def perform(id)
        hen = Hen.where(id: id).first
        hen.destroy
      end
    end
    //- app/models/hen.rb
    class Hen < ActiveRecord::Base
      before_destroy :cluck
      after_create :hatch
      def cluck; end
      def hatch; end
    end
    //- test/hens_test.rb
    def test_feed
      post "/hens/#{id}/feed"
    end
    `,
    {
      entries: `
        GET / -> HensController.index
        GET /all -> HensController.index
        GET /hens -> HensController.index
        POST /hens/:id/feed -> HensController.feed
        GET /hens/index -> HensController.index
        GET /hens/:hen_id/nest -> ?
        GET /admin/hens -> Admin.HensController.index
        job FeedJob -> FeedJob.perform
        listener before_destroy of Hen -> Hen.cluck
        listener after_create of Hen -> Hen.hatch`,
      calls: `
        HensController.feed -> FeedJob.perform (perform)
        FeedJob.perform -> Hen.cluck (Hen)
        test_feed -> HensController.feed (POST /hens/:id/feed)`,
    },
  ));

test("Laravel", () =>
  checkWiring(
    `
    //- composer.json
    { "require": { "laravel/framework": "*" } }
    //- routes/api.php
    <?php
    Route::get('/ping', 'Hens@showAll');
    Route::middleware('auth')->prefix('v1')->group(function () {
      Route::post('hens/{id}', [Hens::class, 'showAll'])->middleware('slow');
      Route::group(['prefix' => 'old'], function () {
        Route::apiResource('hens', Hens::class)->only(['index']);
      });
    });
    //- app/Hens.php
    <?php
    class Laid {}
    class Egg extends \\Illuminate\\Database\\Eloquent\\Model { function handle() {} }
    function cook() { dispatch(Egg::where('a', 1)->firstOrFail()); }
    function boil() { dispatch(app(Egg::class)); }
    class Feed implements ShouldQueue { function handle() { event(new Laid()); } }
    class Hens {
      function index() {}
      function showAll() { Feed::dispatch(1); }
    }
    //- app/Listeners/Count.php
    <?php
    class Count { function handle(Laid $event) {} }
    //- tests/HensTest.php
    <?php
    class HensTest { function testIt() { $this->postJson('/api/v1/hens/' . $id); } }
    `,
    {
      entries: `
        GET /api/ping -> Hens.showAll
        POST /api/v1/hens/{id} -> Hens.showAll [auth, slow]
        GET /api/v1/old/hens -> Hens.index [auth]
        job Feed -> Feed.handle
        listener Laid -> Count.handle`,
      calls: `
        Hens.showAll -> Feed.handle (handle)
        cook -> Egg.handle (handle)
        boil -> Egg.handle (handle)
        Feed.handle -> Count.handle (Laid)
        HensTest.testIt -> Hens.showAll (POST /api/v1/hens/{id})`,
    },
  ));

test("ASP.NET Core: conventional routes, areas and inherited actions", () =>
  checkWiring(
    `
    //- Program.cs
    app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
    app.MapControllerRoute(name: "default", pattern: "site/{controller=Home}/{action=Index}/{id?}");
    //- Home.cs
    [Authorize]
    public class HomeController : Controller {
      [AllowAnonymous] public IActionResult Index() {}
      [HttpPost] public async Task<IActionResult> SaveAsync(int id) {}
      [NonAction] public IActionResult Helper() {}
      private IActionResult Hidden() {}
    }
    [Area("Admin")]
    public class UsersController : Controller { public IActionResult List() {} }
    //- Crud.cs
    [Route("api/[controller]")]
    public abstract class CrudController : ControllerBase { [HttpGet] public virtual void All() {} }
    public class HensController : CrudController {}
    public class EggsController : CrudController { public override void All() {} }
    `,
    {
      entries: `
        ANY /site/Home/Index -> HomeController.Index
        POST /site/Home/Save/{id?} -> HomeController.SaveAsync [Authorize]
        ANY /Admin/Users/List -> UsersController.List
        GET /api/Hens -> CrudController.All
        GET /api/Eggs -> EggsController.All`,
    },
  ));

test("Rails: shallow resources, concerns, optional parts and filters", () =>
  checkWiring(
    `
    //- config/routes.rb
    Rails.application.routes.draw do
      concern :likeable do
        post :like
      end
      resources :hens, :ducks, only: :index, concerns: :likeable
      resources :farms, only: :show, param: :slug, shallow: true do
        resources :barns, only: %i[index show] do
          post :clean, on: :member
        end
      end
      get "/new(/page/:page)" => "hens#recent"
    end
    //- app/controllers/application_controller.rb
    class ApplicationController
      before_action :sign_in
    end
    //- app/controllers/hens_controller.rb
    class HensController < ApplicationController
      skip_before_action :sign_in, only: :recent
      before_action :load, :count, except: [:recent]
      def index; end
      def recent; end
    end
    `,
    {
      entries: `
        POST /hens/:hen_id/like -> ?
        POST /ducks/:duck_id/like -> ?
        GET /hens -> HensController.index [sign_in, load, count]
        GET /ducks -> ?
        GET /farms/:slug -> ?
        GET /farms/:farm_slug/barns -> ?
        GET /barns/:id -> ?
        POST /barns/:id/clean -> ?
        GET /new -> HensController.recent
        GET /new/page/:page -> HensController.recent`,
    },
  ));

test("Laravel: a file of routes has the prefix of the code that loads it", () =>
  checkWiring(
    `
    //- bootstrap/app.php
    <?php
    return Application::configure()->withRouting(api: __DIR__.'/../routes/api.php', apiPrefix: 'rest');
    //- routes/api.php
    <?php
    Route::apiResource('farms.categories', Kinds::class)->shallow()->only(['index', 'show']);
    Route::prefix('admin')->middleware('auth')->group(base_path('routes/admin.php'));
    Route::group(['prefix' => 'me'], function () { require __DIR__.'/me.php'; });
    //- routes/admin.php
    <?php
    Route::view('/stats', 'stats');
    Route::view('/help', 'help')->withoutMiddleware('auth');
    //- routes/me.php
    <?php
    Route::apiSingleton('profile', Profiles::class)->only('show');
    `,
    {
      entries: `
        GET /rest/farms/{farm}/categories -> ?
        GET /rest/categories/{category} -> ?
        GET /rest/admin/stats -> ? [auth]
        GET /rest/admin/help -> ?
        GET /rest/me/profile -> ?`,
    },
  ));

test("ASP.NET Core: an extension method maps its routes in the group that it is called on", () =>
  checkWiring(
    `
    //- Program.cs
    var app = builder.Build();
    app.MapGroup("/todos").MapTodos();
    //- Todos.cs
    public static class Todos {
      public static void MapTodos(this RouteGroupBuilder group) { group.MapGet(nameof(All), All); }
      static void All() {}
    }
    `,
    { entries: "GET /todos/All -> Todos.All" },
  ));
