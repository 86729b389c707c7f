import type { Framework, Rule, Selector } from "../facts/wiring/framework";
import { pythonPackage } from "./manifests";
import { text } from "./texts";

const channel = "signal";
const sends = "send send_robust asend asend_robust";

/** A model sends these itself, so the receivers that name it as their `sender` are keyed by the model. */
function modelSignals(event: string): Rule[] {
  const signal = `\\b(pre|post)_${event}\\b`;
  const title = (name: Selector) => ({ all: [name, text("of"), "sender"] });
  const listen = { is: "listen", kind: "listener", when: "sender", channel: `${event} signal`, key: "sender" } as const;
  return [
    { ...listen, annotation: "receiver", argumentText: signal, title: title([0, "signal"]) },
    { ...listen, call: "connect", receiver: signal, handler: [0, "receiver"], title: title("@receiver") },
  ];
}

export const djangoSignals: Framework = {
  name: "Django",
  languages: ["python"],
  imports: ["django.dispatch", "django.db.models.signals", "django.core.signals", "django.contrib.auth.signals"],
  sign: "\\.a?send(_robust)?\\(\\s*(sender=|self\\.__class__)|\\.connect\\(\\s*[\\w.]+,\\s*(sender|dispatch_uid)=|(signals import|import signals|def ready\\()[^]*\\.connect\\(",
  rules: [
    ...modelSignals("save"),
    ...modelSignals("delete"),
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

const onModel = { is: "send", receiver: "^[\\w.]+$", key: "@receiver", requires: "@receiver" } as const;

/** The calls that make a model send its signals. */
export const djangoModels: Framework = {
  name: "Django",
  languages: ["python"],
  sign: "\\.a?(save|delete)\\(|\\.objects\\.a?(create|get_or_create|update_or_create)\\(",
  manifest: pythonPackage("[dD]jango"),
  rules: [
    { ...onModel, call: "save asave", channel: "save signal" },
    { ...onModel, call: "delete adelete", channel: "delete signal" },
    {
      is: "send",
      call: "create acreate get_or_create aget_or_create update_or_create aupdate_or_create",
      receiver: "^\\w+\\.objects$",
      channel: "save signal",
      key: { ownerOf: "@receiver" },
    },
  ],
};
