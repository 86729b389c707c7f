import type { Framework } from "../facts/wiring/framework";

const channel = "task";

export const celery: Framework = {
  name: "Celery",
  languages: ["python"],
  imports: ["celery"],
  sign: "\\.(delay|delay_on_commit|apply_async|send_task)\\(|@\\w*(app|celery)\\.task\\b",
  rules: [
    // A task is queued through its function, or by the name that it was given.
    { is: "listen", kind: "job", annotation: "shared_task task", channel, key: { all: ["name", "@bearer"] } },
    { is: "listen", kind: "timer", call: "add_periodic_task", handler: [1, "sig"] },
    {
      is: "send",
      call: "delay delay_on_commit apply_async apply_async_on_commit s si",
      // A pool of processes has an `apply_async` too.
      receiver: "^(?!.*[pP]ool$)[\\w.]+$",
      channel,
      key: "@receiver",
    },
    { is: "send", call: "send_task", channel, key: [0, "name"] },
  ],
};
