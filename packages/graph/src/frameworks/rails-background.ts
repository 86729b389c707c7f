/** What Rails runs outside a request: jobs, mailers, and the callbacks of records. */
import type { Framework, Rule, Selector } from "../facts/wiring/framework";
import { text } from "./texts";

const languages = ["ruby"];
const manifest = {
  file: "(^|/)(Gemfile|[^/]*\\.gemspec)$",
  text: "[\"'](rails|railties|active(record|job)|sidekiq)[\"']",
};

const queueing = "perform_later perform_now perform_async perform_in perform_at perform_inline";
const perform: Selector = { member: "perform", of: "@receiver" };

const jobs: Framework = {
  name: "Rails job",
  languages,
  sign: "\\.perform_(later|now|async|in|at|inline)\\b|def perform\\b|Mailer\\s*\\.",
  manifest,
  rules: [
    { is: "listen", declaration: "^perform$", inClass: "Job|Worker", kind: "job", key: "@class" },
    { is: "run", call: queueing, handler: perform },
    { is: "run", call: "set", when: { chained: queueing, select: "@name" }, handler: perform },
    // A mailer's methods are called on its class.
    { is: "run", call: "*", receiver: "Mailer$", handler: { member: { named: "@name" }, of: "@receiver" } },
    {
      is: "run",
      call: "*",
      receiver: "Mailer\\s*\\.with\\([^]*\\)$",
      handler: { member: { named: "@name" }, of: { ownerOf: "@receiver" } },
    },
  ],
};

/** The callbacks of one event in a record's life, and the methods that bring it about. */
function callbacks(event: string, causes: string, more: string): Framework {
  const channel = `${event} callback`;
  const listen = {
    is: "listen",
    call: `before_${event} around_${event} after_${event} ${more}`,
    kind: "listener",
    channel,
    key: "@class",
    title: { all: ["@name", text("of"), "@className"] },
    receiver: "^$",
  } as const;
  const byName = { ...listen, argumentText: "^:", eachArgument: true, handler: { member: { named: 0 }, of: "@class" } };
  // With no `on`, `after_commit` follows every save and every destroy.
  const commits = `\\bon:.*\\b${event}\\b${/save|destroy/.test(event) ? "|^(?!.*\\bon:)" : ""}`;
  const rules: Rule[] = [
    byName,
    { ...byName, call: "after_commit", argumentText: `^(?=:)(?=.*?(${commits}))` },
    { ...listen, argumentText: "^(\\{|do\\b)", handler: -1 },
    { is: "send", call: causes, receiver: "^(self)?$", heading: "^def (?!self\\.)", channel, key: "@class" },
    { is: "send", call: causes, receiver: "^(?!self$)[@\\w:]+$", channel, key: "@receiver" },
  ];
  const sign = `\\b(before|around|after)_(${event}|validation|commit)|^\\s*validate :|(\\.|^\\s*)(${causes.replaceAll(" ", "|")})\\b`;
  return { name: "Rails", languages, sign, manifest, rules };
}

export const railsBackground = [
  jobs,
  callbacks(
    "save",
    "save save! create create! update update!",
    "validate before_validation after_validation after_save_commit",
  ),
  callbacks("create", "save save! create create!", "after_create_commit"),
  callbacks("update", "save save! update update!", "after_update_commit"),
  callbacks("destroy", "destroy destroy!", "after_destroy_commit"),
];
