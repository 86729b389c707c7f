import { expect, test } from "vitest";
import { buildGraph } from "../../src";
import { phpProject } from "../../src/languages/php/project";
import { check, filesOf } from "./check";

test("names follow namespaces and imports, whatever their case", () =>
  check(
    String.raw`
    //- composer.json
    { "autoload": { "psr-4": { "Shop\\": "src/" } } }
    //- src/Cart.php
    <?php namespace Shop;
    class Cart { function __construct() {} function addItem() {} }
    function tax() {}
    //- helpers.php
    <?php
    if (!function_exists('money')) { function money() {} }
    function cart() {}
    //- app.php
    <?php namespace App;
    require __DIR__ . '/helpers.php';
    use Shop\{Cart as Basket, Gone, function tax}; use Psr\Log; use Dep\Client;
    function run() { (new BASKET)->ADDITEM(); tax(); Money(); strlen(''); new Gone; new Log\Cart; new Cart; }`,
    {
      calls: `
      helpers.php -> function_exists (external)
      run -> Cart.__construct
      run -> Cart.addItem
      run -> tax
      run -> money
      run -> strlen (external)
      run -> Gone (pending)
      run -> Cart (external)
      run -> Cart (external)`,
      imports: `
      app.php -> helpers.php
      app.php -> Cart
      app.php -> Gone (pending)
      app.php -> tax
      app.php -> Client (external)`,
    },
  ));

test("traits come before the parent, follow their rules, and implement their user's interfaces", () =>
  check(
    `
    //- a.php
    <?php
    interface Opens { function open(); }
    trait Push { function open() {} function shut() {} }
    trait Pull { function open() {} }
    class Base { function shut() {} static function make(): static {} }
    class Door extends Base implements Opens {
      use Push, Pull { Pull::open insteadof Push; Push::open as force; }
      function run() { $this->open(); $this->force(); $this->shut(); parent::shut(); }
    }
    Door::make()->run();`,
    {
      calls: `
      Door.run -> Pull.open
      Door.run -> Push.open
      Door.run -> Push.shut
      Door.run -> Base.shut (exact)
      a.php -> Base.make
      a.php -> Door.run`,
      implements: `
      Door -> Base
      Door -> Opens
      Door -> Push
      Door -> Pull
      Pull.open -> Opens.open
      Push.shut -> Base.shut`,
    },
  ));

test.each([
  ["a promoted property", "function __construct(private ?Egg $egg) {} function run() { $this->egg?->crack(); }"],
  ["an assigned property", "function run() { $this->egg->crack(); } function f(Egg $e) { $this->egg = $e; } var $egg;"],
  ["a documented list", "/** @param array<int, Egg> $a */ function run(array $a) { foreach ($a as $e) $e->crack(); }"],
  ["a documented property", "/** @var Egg[]|null */ static $all; function run() { self::$all[0]->crack(); }"],
  ["a documented local", "function run($a) { /** @var Egg $e */ $e = $a[0]; $e->crack(); }"],
  ["a magic property", "function run(Box $box) { $box->spare->crack(); }"],
  ["a generic class", "/** @param Box<Egg> $box */ function run(Box $box) { $box->take()->crack(); }"],
  ["a class string", "function run() { make(Egg::class)->crack(); }"],
  ["a guard", "function run($e) { if (!$e instanceof Egg) { return; } $e->crack(); }"],
  ["a tested property", "function run() { $this->e instanceof Egg && $this->e->crack(); }"],
  ["a callback", "/** @param list<Egg> $a */ function run($a) { array_map(fn($e) => $e->crack(), $a); }"],
  ["an enum", "function run() { Size::from(1)->egg()->crack(); }"],
  ["a case of an enum", "function run() { Size::Big->egg()->crack(); }"],
  ["a union with a scalar", "function run(Egg|array|false $e) { $e->crack(); }"],
])("%s types a receiver", async (_, members) => {
  const graph = await buildGraph(
    filesOf(`
    //- a.php
    <?php
    class Egg { function crack() {} }
    class Nut { function crack() {} }
    enum Size: int { case Big = 1; function egg(): Egg {} }
    /**
     * @template T
     * @property Egg $spare
     */
    class Box { /** @return T */ function take() {} }
    /**
     * @template T
     * @param class-string<T> $name
     * @return T
     */
    function make(string $name) {}
    class Cook { ${members} }`),
  );
  expect((await graph.callers("Nut.crack")).coverage.gaps).toEqual([]);
  const answer = await graph.callers("Egg.crack");
  expect(JSON.stringify(answer)).toContain("Cook.run");
  expect(answer.coverage.gaps).toEqual([]);
});

test("what outside code returns may be ours, and a test of a type ends with its branch", () =>
  check(
    `
    //- a.php
    <?php
    class Page extends Model { function url() {} }
    function run(Page $page, Client $client, $any) {
      $client->url();
      $client->first()->url();
      $page->next->url();
      if ($any instanceof Page) {}
      $any->url();
    }`,
    `
    run -> url (external)
    run -> first (external)
    run -> url (receiver) [Page.url]
    run -> url (receiver) [Page.url]
    run -> url (receiver) [Page.url]`,
  ));

test("callables are references, and magic methods are called where the types show it", () =>
  check(
    `
    //- a.php
    <?php
    function byAge() {}
    class Job { function a() {} function b() {} function c() {} function d() {}
      function __invoke() {} function __toString() {} function __clone() {} }
    function run(Job $job, $name) {
      [$job, 'a'];
      [Job::class, 'b'];
      $name = 'Job::c';
      $job->d(...);
      usort($name, 'byAge');
      $job(); echo "is $job"; clone $job; $job->$name();
    }`,
    {
      calls: `
      run -> usort (external)
      run -> Job.__invoke
      run -> Job.__toString
      run -> Job.__clone
      run -> name (value)`,
      references: `
      run -> Job
      run -> Job.a (as value)
      run -> Job
      run -> Job.b (as value)
      run -> Job
      run -> Job.c (as value)
      run -> Job.d (as value)
      run -> byAge (as value)`,
    },
  ));

const page = `<?php
class Page { function getUrl() {} function __get($name) {}
  #[Route('/')] function show() {} }
function page() {}`;

test.each([
  ["Page.getUrl", "a.blade.php", "<a>{{ $page->getUrl() }}</a>", "a.blade.php:1 template"],
  ["Page.getUrl", "a.blade.php", "@if ($page->getUrl())", "a.blade.php:1 template"],
  ["Page.getUrl", "a.blade.php", "@include('a', ['b' => f(),\n'c' => $p->getUrl()\n])", "a.blade.php:2 template"],
  ["Page.getUrl", "a.blade.php", "@php\n$a = $page->getUrl();\n@endphp", "a.blade.php:2 template"],
  ["Page.getUrl", "a.twig", "{{ page.url }}", "a.twig:1 template"],
  ["Page.getUrl", "a.php", "<?php class B { function getUrl() {} }\n[B::class, 'getUrl'];", undefined],
  ["Page.getUrl", "a.php", "<?php method_exists($a, 'getUrl');", "a.php:1 string"],
  ["Page.__get", "a.php", "", "page.php:2 implicit"],
  ["Page.show", "a.php", "", "page.php:3 outside"],
  ["page.php:page", "a.php", "<?php namespace page\\one; $page = 1; ?> The page", undefined],
])("the gaps of %s with %s: %s", async (symbol, path, text, gap) => {
  const graph = await buildGraph([
    { path: "page.php", text: page },
    { path, text },
  ]);
  const { gaps } = (await graph.callers(symbol)).coverage;
  expect(gaps.map(({ path, line, cause }) => `${path}:${line} ${cause}`)).toEqual(gap ? [gap] : []);
});

test("programs start at Composer's binaries and at front controllers", () => {
  expect(phpProject.manifests["composer.json"]('{ "bin": ["./bin/mill"] }')).toMatchObject([
    { label: "command mill", candidates: ["bin/mill"] },
  ]);
  const entries = phpProject.entryFiles(["public/index.php", "views/index.php", "artisan"], new Map());
  expect(entries.map(({ path }) => path)).toEqual(["public/index.php", "artisan"]);
});
