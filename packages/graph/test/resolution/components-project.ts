/** Small Nuxt, Svelte and Angular projects for the test that an update equals a fresh build. */
export const componentsProject = `
    //- web/nuxt.config.ts
    export default {};
    //- web/composables/cart.ts
    export function useCart() { return { add() {} }; }
    //- web/components/shop/Price.vue
    <template><b @click="flip">{{ $bank.rate() }}</b></template>
    <script>export default { methods: { flip() {} } }</script>
    //- web/plugins/bank.ts
    export class Bank { rate() {} }
    declare module "vue" { interface ComponentCustomProperties { $bank: Bank } }
    //- web/plugins/tags.ts
    import Price from "~/components/shop/Price.vue";
    app.component("price-tag", Price);
    //- web/pages/index.vue
    <script setup>const cart = useCart();</script>
    <template><ShopPrice @click="cart.add" />
    <price-tag /></template>
    //- kit/Page.svelte
    <script>import { useCart } from "../web/composables/cart";</script>
    <b onclick={useCart().add}></b>
    //- ng/door.ts
    import { Component, Pipe } from "@angular/core";
    @Component({ selector: "app-door", templateUrl: "./door.component.html" }) export class Door { open() {} }
    @Pipe({ name: "loud" }) export class Loud { transform() {} }
    //- ng/door.component.html
    <b (click)="open()">{{ 1 | loud }}</b>
    //- ng/hall.ts
    import { Component } from "@angular/core";
    @Component({ template: '<app-door #door (click)="door.open()" />' }) export class Hall {}`;
