import type { Framework } from "../facts/wiring/framework";

const channel = "signal";
const sends = "send send_robust asend asend_robust";

export const djangoSignals: Framework = {
  name: "Django",
  languages: ["python"],
  imports: ["django.dispatch", "django.db.models.signals", "django.core.signals", "django.contrib.auth.signals"],
  sign: "\\.a?send(_robust)?\\(\\s*(sender=|self\\.__class__)|\\.connect\\(\\s*[\\w.]+,\\s*(sender|dispatch_uid)=",
  rules: [
    { is: "listen", kind: "listener", annotation: "receiver", channel, key: [0, "signal"] },
    {
      is: "listen",
      kind: "listener",
      call: "connect",
      receiver: "^(?!self\\b)[\\w.]+$",
      channel,
      key: "@receiver",
      handler: [0, "receiver"],
    },
    { is: "send", call: sends, when: "sender", channel, key: "@receiver" },
    { is: "send", call: sends, receiver: "^(?!self\\b)[\\w.]+$", arguments: 1, channel, key: "@receiver" },
  ],
};
