import type { Framework } from "../facts/wiring/framework";
import { npmPackage } from "./manifests";

const channel = "queue";
const packages = ["bullmq", "@nestjs/bullmq"];

/** A queue counts as a router whose prefix is its name, which is how `add` finds the workers of that name. */
export const bullmq: Framework = {
  name: "BullMQ",
  languages: ["js"],
  imports: packages,
  sign: "[qQ]ueue\\s*\\.(add|addBulk)\\(",
  manifest: npmPackage(...packages),
  routers: "[qQ]ueue$",
  rules: [
    { is: "router", call: "Queue", prefix: 0 },
    { is: "configure", annotation: "InjectQueue", prefix: ["name", 0] },
    { is: "send", call: "add addBulk upsertJobScheduler", receiver: ".", channel, on: "@receiver" },
    { is: "listen", kind: "job", call: "Worker", arguments: 2, channel, key: 0, handler: 1 },
    {
      is: "listen",
      kind: "job",
      annotation: "Processor",
      channel,
      key: ["name", 0],
      handler: { member: "process", of: "@bearer" },
    },
  ],
};
