import { test } from "vitest";
import { checkWiring } from "./check";

test("Celery queues a task through its function or by its name", () =>
  checkWiring(
    `
    //- jobs.py
    from celery import shared_task, Celery
    app = Celery()
    @shared_task
    def bake(order): pass
    @app.task(name="oven.clean")
    def clean(): pass
    //- views.py
    import jobs
    from jobs import bake, app
    def order(): bake.delay(7)
    def later(): jobs.clean.apply_async(countdown=1)
    def by_name(): app.send_task("oven.clean")
    def unrelated(pool): pool.apply_async(order)`,
    {
      entries: `
        job bake -> bake
        job oven.clean, clean -> clean`,
      calls: `
        order -> bake (bake)
        later -> clean (clean)
        by_name -> clean (oven.clean)`,
    },
  ));

test("a Django signal reaches its own receivers", () =>
  checkWiring(
    `
    //- signals.py
    from django.dispatch import Signal
    shipped = Signal()
    lost = Signal()
    //- orders.py
    from signals import shipped
    def ship(order): shipped.send(sender=None, order=order)
    //- mail.py
    from django.db.models.signals import post_save
    from django.dispatch import receiver
    from signals import shipped, lost
    @receiver(shipped)
    def tell(sender): pass
    @receiver(lost)
    def refund(sender): pass
    @receiver(post_save)
    def audit(sender): pass
    def count(sender): pass
    shipped.connect(count)`,
    {
      entries: `
        listener shipped -> tell
        listener lost -> refund
        listener post_save -> audit
        listener shipped -> count`,
      calls: `
        ship -> tell (shipped)
        ship -> count (shipped)`,
    },
  ));

test("a BullMQ job reaches the workers of its queue, also in NestJS", () =>
  checkWiring(
    `
    //- package.json
    { "dependencies": { "bullmq": "*" } }
    //- queues.ts
    import { Queue, Worker } from "bullmq";
    export enum Names { Pdf = "pdf" }
    export const mailQueue = new Queue("mail");
    function deliver(job) { new Set().add(job); }
    new Worker("mail", deliver);
    //- signup.ts
    import { mailQueue } from "./queues";
    function signUp() { mailQueue.add("welcome", {}); }
    //- nest.ts
    import { InjectQueue, Processor, WorkerHost } from "@nestjs/bullmq";
    import { Queue } from "bullmq";
    import { Names } from "./queues";
    class Orders {
      constructor(@InjectQueue(Names.Pdf) private pdfQueue: Queue, @InjectQueue("mail") private mailQueue: Queue) {}
      print() { this.pdfQueue.add("invoice", {}); }
    }
    @Processor(Names.Pdf)
    export class Printer extends WorkerHost { process(job) {} }`,
    {
      entries: `
        job mail -> deliver
        job pdf -> Printer.process`,
      calls: `
        signUp -> deliver (mail)
        Orders.print -> Printer.process (pdf)`,
    },
  ));

test("an emitter's event reaches only those who listen to that emitter", () =>
  checkWiring(
    `
    //- bus.ts
    import { EventEmitter } from "node:events";
    export const bus = new EventEmitter();
    export const otherBus = new EventEmitter();
    export class Door extends EventEmitter { open() { this.emit("done"); } }
    //- use.ts
    import { bus, otherBus, Door } from "./bus";
    function a() {}
    function b() {}
    function c() {}
    bus.on("done", a);
    otherBus.on("done", b);
    function watch(emitter: Door) { emitter.once("done", c); }
    function finish() { bus.emit("done"); }`,
    {
      calls: `
        finish -> a (done)
        Door.open -> c (done)`,
    },
  ));

test("NestJS has named events and scheduled methods", () =>
  checkWiring(
    `
    //- cart.ts
    import { EventEmitter2, OnEvent } from "@nestjs/event-emitter";
    import { Cron } from "@nestjs/schedule";
    export class Cart {
      constructor(private events: EventEmitter2) {}
      checkOut() { this.events.emit("cart.paid", 1); }
      @OnEvent("cart.paid")
      reserve() {}
      @Cron("0 0 * * *")
      expire() {}
    }`,
    {
      entries: `
        listener cart.paid -> Cart.reserve
        timer expire -> Cart.expire`,
      calls: "Cart.checkOut -> Cart.reserve (cart.paid)",
    },
  ));

test("a Socket.IO message goes to the other end", () =>
  checkWiring(
    `
    //- package.json
    { "dependencies": { "socket.io": "*", "socket.io-client": "*" } }
    //- server.ts
    import { Server } from "socket.io";
    const io = new Server();
    function relay(text) { io.to("room").emit("chat", text); }
    io.on("connection", (socket) => { socket.on("chat", relay); });
    //- page.ts
    import { socket } from "./connection";
    function say() { socket.emit("chat", "hello"); }
    function show() {}
    socket.on("chat", show);`,
    {
      calls: `
        say -> relay (chat)
        relay -> show (chat)`,
    },
  ));

test("saving a Django model reaches the receivers that name it as their sender", () =>
  checkWiring(
    `
    //- requirements.txt
    Django==5.0
    //- models.py
    from django.db import models
    class Hen(models.Model): pass
    class Egg(models.Model): pass
    //- signals.py
    from django.db.models.signals import post_save, pre_delete
    from models import Egg, Hen
    @receiver(post_save, sender=Hen)
    def ring(sender): pass
    def mourn(sender): pass
    pre_delete.connect(mourn, sender=Egg)
    //- views.py
    from models import Egg, Hen
    def rename(key):
        hen = Hen.objects.get(pk=key)
        hen.save()
    def hatch(): Hen.objects.create()
    def drop(egg: Egg, form):
        egg.save()
        form.save()
        egg.delete()`,
    {
      entries: "listener post_save of Hen -> ring \n listener pre_delete of Egg -> mourn",
      calls: "rename -> ring (Hen) \n hatch -> ring (Hen) \n drop -> mourn (Egg)",
    },
  ));

test("Celery's beat schedule makes a timer of a task", () =>
  checkWiring(
    `
    //- settings.py
    CELERY_BEAT_SCHEDULE = {"nightly": {"task": "shop.tasks.prune", "schedule": 60}}
    //- shop/__init__.py
    //- shop/tasks.py
    def prune(): pass`,
    { entries: "timer shop.tasks.prune -> prune" },
  ));

test("a record's own methods run its callbacks, and a mailer is called on its class", () =>
  checkWiring(
    `
    //- Gemfile
    gem "rails"
    //- hen.rb
    class Hen < ApplicationRecord
      after_commit :announce, on: :create
      before_save { HenMailer.with(a: 1).saved }
      def announce; HenMailer.hatched.deliver_later; end
      def grow
        update!(age: 1)
      end
    end
    class HenMailer < ApplicationMailer
      def hatched; end
      def saved; end
    end
    def hatch; Hen.create!(age: 0); end`,
    {
      calls: `
        Hen.before_save handler -> HenMailer.saved (saved)
        Hen.announce -> HenMailer.hatched (hatched)
        Hen.grow -> Hen.before_save handler (Hen)
        hatch -> Hen.before_save handler (Hen)
        hatch -> Hen.announce (Hen)`,
    },
  ));

test("FastAPI runs dependencies and background tasks, and Hangfire the method of its type argument", () =>
  checkWiring(
    `
    //- main.py
    from fastapi import Depends
    def session(): pass
    def notify(): pass
    def order(tasks, db=Depends(session)): tasks.add_task(notify)
    //- Shop.cs
    using Hangfire;
    class Oven { public void Bake() {} }
    class Kiln { public void Bake() {} }
    class Shop { void Order() { BackgroundJob.Enqueue<Oven>(x => x.Bake()); } }`,
    {
      calls: `
        order -> session (session)
        order -> notify (notify)
        Shop.Order -> Oven.Bake (Bake)`,
    },
  ));

test("an event may be named after a class, and may reach a listener whose wildcard it fits", () =>
  checkWiring(
    `
    //- cart.ts
    import { OnEvent } from "@nestjs/event-emitter";
    class Audit { @OnEvent("cart.*") log() {} @OnEvent(Sold.name) count() {} }
    class Sold {}
    class Lost {}
    function sell(events) { events.emit(Sold.name); }
    function lose(events) { events.emit(Lost.name); }
    function pay(events) { events.emit("cart.paid"); }
    function leave(events) { events.emit("user.left"); }`,
    { calls: "pay -> ambiguous (cart.paid)\nsell -> Audit.count (Sold)" },
  ));
