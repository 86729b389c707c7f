import type { Framework, Selector } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";
import { fromClient, fromServer } from "./socket-io";

const emitterNames = "([eE]mitter|[bB]us|[eE]vents|[hH]ub)";
const emitter = `^this$|${emitterNames}$`;

/** In `Paid.name`, the class is the key. */
const event: Selector = [{ if: "@arguments", matches: "^[A-Z]\\w*[a-z]\\.name\\b", use: { ownerOf: 0 } }, 0];

/** Names such as `error` are used by many emitters, so the emitter must agree as well as the name. */
export const nodeEmitters: Framework = {
  name: "Node",
  languages: ["js"],
  sign: `(\\bthis|${emitterNames})\\.(emit|on|once|addListener)\\(`,
  rules: [
    { is: "send", call: "emit", receiver: emitter, channel: "emitter", on: "@receiver", key: 0 },
    {
      is: "listen",
      kind: "listener",
      call: "on once addListener",
      receiver: emitter,
      arguments: 2,
      channel: "emitter",
      on: "@receiver",
      key: 0,
      handler: 1,
    },
  ],
};

/** An application has one emitter, so the name is enough. */
export const nestEvents: Framework = {
  name: "NestJS",
  languages: ["js"],
  imports: ["@nestjs/event-emitter"],
  sign: "[eE]ventEmitter\\.emit(Async)?\\(",
  manifest: npmPackage("@nestjs/event-emitter"),
  rules: [
    { is: "send", call: "emit emitAsync", receiver: `${emitterNames}2?$`, channel: "event", key: event },
    { is: "listen", kind: "listener", annotation: "OnEvent", channel: "event", key: event },
  ],
};

/** Nothing shows what the receiver is, so whoever listens for the name may hear it. It is listed after the others. */
export const unknownEmitters: Framework = {
  name: "Possible",
  languages: ["js"],
  sign: "\\.emit(Async|WithAck)?\\(\\s*([\"'`]|[A-Z])",
  rules: [
    {
      is: "send",
      call: "emit emitAsync emitWithAck",
      receiver: ".",
      argumentText: "^([\"'`]|[A-Z])",
      channel: "event",
      mayReach: ["emitter", "event", fromClient, fromServer],
      key: event,
    },
  ],
};
