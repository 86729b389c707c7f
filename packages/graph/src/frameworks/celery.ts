import type { Framework, Selector } from "../facts/wiring/framework";
import { rewritten } from "./texts";

const channel = "task";

/** A task that is given no name has the dotted path of its function. */
const atDottedPath = (name: Selector): Selector => ({
  member: { named: rewritten(name, [".*\\.", ""]) },
  of: { module: rewritten(name, ["\\.\\w+$", ""]) },
});

export const celery: Framework = {
  name: "Celery",
  languages: ["python"],
  imports: ["celery"],
  sign: "\\.(delay|delay_on_commit|apply_async|send_task)\\(|@\\w*(app|celery)\\.task\\b|BEAT_SCHEDULE\\b|\\bbeat_schedule\\b",
  rules: [
    // A task is queued through its function, or by the name that it was given.
    { is: "listen", kind: "job", annotation: "shared_task task", channel, key: { all: ["name", "@bearer"] } },
    { is: "listen", kind: "timer", call: "add_periodic_task", handler: [1, "sig"] },
    // An entry of the beat schedule.
    {
      is: "listen",
      kind: "timer",
      object: "schedule",
      when: "task",
      key: "task",
      handler: atDottedPath("task"),
    },
    {
      is: "send",
      call: "delay delay_on_commit apply_async apply_async_on_commit s si signature",
      // A pool of processes has an `apply_async` too.
      receiver: "^(?!.*[pP]ool$)[\\w.]+$",
      channel,
      key: "@receiver",
    },
    { is: "send", call: "send_task", channel, key: [0, "name"] },
    { is: "run", call: "send_task", handler: atDottedPath([0, "name"]) },
  ],
};
