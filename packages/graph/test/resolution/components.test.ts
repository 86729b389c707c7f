import { expect, test } from "vitest";
import { buildGraph } from "../../src";
import { resolveSources } from "../../src/builtin/sources";
import { filesOf, render } from "./check";
import { componentsProject } from "./components-project";

/** Compares the calls that are not external. */
async function checkCalls(project, expected) {
  const files = await resolveSources(filesOf(project));
  expect(files.flatMap(({ damaged }) => damaged)).toEqual([]);
  const calls = render(files, "calls").filter((line) => !line.includes("(external)"));
  const wanted = expected.trim().split(/\n\s*/);
  expect(calls.sort()).toEqual(wanted.sort());
}

const book = `
    //- book.ts
    export class Book { lend() {} mend() {} shelve() {} weigh() {} }`;

test("Vue's options are the members that `this` and the template see", () =>
  checkCalls(
    `${book}
    //- stamps.js
    export default { methods: { stamp() {} } };
    export function ink() {}
    //- Card.vue
    <template><i /></template>
    //- Desk.vue
    <template>
      <book-card v-for="(one, at) in pile" :key="at" @click="one.mend()" @close="save" />
      <Late v-slot="{ save }" @open="stamp(ink()); top.shelve()">{{ save() }}</Late>
      <!-- <b @click="save" /> -->
    </template>
    <script lang="ts">
    import Vue, { PropType } from "vue";
    import { Book } from "./book";
    import Card from "./Card.vue";
    import stamps, { ink } from "./stamps";
    export default Vue.extend({
      components: { BookCard: Card, Late: () => import("./Card.vue") },
      mixins: [stamps],
      props: { book: { type: Object as PropType<Book> } },
      data: () => ({ pile: [] as Book[], ink }),
      computed: { top() { return this.pile[0]; } },
      watch: { book: { handler() { this.save(); } } },
      methods: { save() { this.book.lend(); this.$emit("saved"); } },
    });
    </script>`,
    `
    Desk -> Card
    Desk -> Card
    Desk -> Book.mend
    Desk -> Desk.save
    Desk -> methods.stamp
    Desk -> ink
    Desk -> Book.shelve
    Desk -> save (value)
    Desk -> Desk.data
    Desk -> Desk.watch book
    Desk.watch book -> Desk.save
    Desk.save -> Book.lend`,
  ));

test("a template sees what setup returns, or the top level of a setup script, through refs and props", () =>
  checkCalls(
    `${book}
    //- keys.ts
    import type { InjectionKey } from "vue";
    import { Book } from "./book";
    export const bookKey: InjectionKey<Book> = Symbol();
    export const looseKey = Symbol();
    export interface Props { book: Book }
    //- Old.vue
    <template><b @click="save">{{ held.lend() }}</b></template>
    <script>
    import { defineComponent, ref } from "vue";
    import { Book } from "./book";
    export default defineComponent({ setup() { function save() {} return { save, held: ref(new Book()) }; } });
    </script>
    //- New.vue
    <script lang="ts">export function help() {}</script>
    <script setup lang="ts">
    import { inject } from "vue";
    import { bookKey, looseKey, type Props } from "./keys";
    import Old from "./Old.vue";
    defineProps<Props>();
    inject(bookKey).shelve();
    inject(looseKey).weigh();
    </script>
    <template><old @click="help" :title="book.mend()" /></template>`,
    `
    Old -> Old.setup
    Old -> Old.setup.save
    Old -> Book.lend
    Old.setup -> Book
    New -> Book.shelve
    New -> weigh (receiver) [Book.weigh]
    New -> Old
    New -> help
    New -> Book.mend`,
  ));

test("a class component is its own symbol, and a file that nothing registers is only a candidate", () =>
  checkCalls(
    `
    //- Card.vue
    <template><i /></template>
    //- Desk.vue
    <template><Card @click="save" /></template>
    <script lang="ts">
    import { Component, Vue } from "vue-property-decorator";
    @Component export default class Counter extends Vue { save() {} }
    </script>`,
    `
    Counter -> Card (several) [Card]
    Counter -> Counter.save`,
  ));

test("auto-imports, registered tags, plugins, selectors and pipes are found with no import", () =>
  checkCalls(
    componentsProject,
    `
    Price -> Price.flip
    Price -> Bank.rate
    cart -> useCart
    Pages -> Price
    Pages -> Price
    Pages -> useCart.add
    Page -> useCart
    Door -> (template)
    (template) -> Door.open
    (template) -> Loud.transform
    Hall -> Hall.(template)
    Hall.(template) -> Door
    Hall.(template) -> Door.open`,
  ));

test("Svelte's blocks bind their names, in both of its syntaxes", () =>
  checkCalls(
    `${book}
    //- Row.svelte
    <script>export let any;</script>
    <b class="a {any.weigh()}"></b>
    //- Shelf.svelte
    <script lang="ts">
    import { Book } from "./book";
    import Row from "./Row.svelte";
    let { pile, next }: { pile: Book[]; next: Promise<Book> } = $props();
    function save() {}
    function glow() {}
    </script>
    {#each pile as one, at (at)}
      {@const same = one}
      <Row {...one} on:click={save} onclose={() => { if (at > 1) same.lend("}"); }} />
    {:else}<i use:glow></i>{/each}
    {#await next}…{:then one}{one.mend()}{/await}`,
    `
    Row -> weigh (receiver) [Book.weigh]
    Shelf -> Row
    Shelf -> save
    Shelf -> Book.lend
    Shelf -> glow
    Shelf -> Book.mend`,
  ));

const library = `${book}
    //- desk.ts
    import { Component, Directive, Injector, InjectionToken, Pipe, inject } from "@angular/core";
    import { Book } from "./book";
    const SPARE = new InjectionToken<Book>("spare");
    @Directive({ selector: "button[appBusy]" }) export class Busy {}
    @Pipe({ name: "first" }) export class First { transform(all: Book[]): Book { return all[0]; } }
    @Component({ templateUrl: "./desk.html" })
    export class Desk {
      pile: Book[] = [];
      book = inject(Book);
      byId() {}
      delete() {}
      tidy(injector: Injector) { inject(SPARE).weigh(); injector.get(Book).shelve(); }
    }
    //- desk.html
    <p *ngFor="let one of pile; trackBy: byId; index as at">Do not lend {{ one.lend() }}</p>
    @for (book of pile; track book; let at = $index) {
      <button appBusy (click)="book.mend(); tidy($event); delete()">mend</button>
    } @empty { {{ book.weigh() }} }
    @if (pile | first: (pile ? 1 : 2):3; as top) { <i title="{{ top.shelve() }}"></i> }`;

test("an Angular template's variables, pipes and injected services have types", () =>
  checkCalls(
    library,
    `
    Desk -> (template)
    Desk.tidy -> Book.weigh
    Desk.tidy -> Book.shelve
    (template) -> Book.lend
    (template) -> Book.mend
    (template) -> Desk.tidy
    (template) -> Desk.delete
    (template) -> Book.weigh
    (template) -> First.transform
    (template) -> Book.shelve`,
  ));

const gapsOf = ({ coverage }) => coverage.gaps.map(({ path, line, cause }) => `${path}:${line} ${cause}`);

test("what a template's edges explain is no gap, and nor is its prose", async () => {
  const graph = await buildGraph(filesOf(library));
  for (const name of ["Book.lend", "Book.mend"]) expect(gapsOf(await graph.callers(name))).toEqual([]);
  const files = await resolveSources(filesOf(library));
  expect(render(files, "references")).toEqual(
    expect.arrayContaining(["(template) -> Busy", "(template) -> Desk.byId (as value)"]),
  );
});

test("a path runs from a tag through a click, and says how each step is wired", async () => {
  const graph = await buildGraph(filesOf(componentsProject));
  const { hops } = await graph.path("Pages", "Price.flip");
  expect(hops.map(({ to, via }) => [to.name, via])).toEqual([
    ["Price", "Vue template"],
    ["flip", "Vue template"],
  ]);
});

test.each([
  ["an expression that does not parse", "A.vue", '<template>\n<b @click="lend(,)" /></template>'],
  ["a template in another language", "A.vue", '<template lang="pug">\nb(title="a" @click="x.lend()")</template>'],
  ["a script in another language", "A.vue", '<script lang="coffee">\nx.lend()</script>'],
  ["a name in a plain attribute", "A.vue", '<template>\n<Table item-action="lend" /></template>'],
  ["a template that no class names", "a.component.html", '\n<b (click)="lend()"></b>'],
  ["a value from an observable", "a.component.html", "\n{{ (book$ | async)?.lend() }}"],
])("%s keeps an answer from being complete", async (_, path, text) => {
  const graph = await buildGraph([...filesOf(book), { path, text }]);
  expect(gapsOf(await graph.callers("Book.lend"))).toEqual([expect.stringContaining(`${path}:2 `)]);
});
