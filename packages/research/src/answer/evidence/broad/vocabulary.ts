// How people speak of software, as opposed to how they name things in code. Nothing here belongs to one product.
import { memoize } from "@x/common";
import { termsOf } from "@x/search/internal";

const setOf = (words: string) => new Set(words.trim().split(/\s+/));
const stemOf = (word: string) => termsOf(word).at(-1) ?? word;

/** Words that any description of any product may have: adverbs, particles, light verbs, and ways of asking. */
export const everydayWords = setOf(`
  able actually after again ago all almost along already also although always another anymore anyone anything around
  away back because before came cannot come comes could didn doesn don done down either else enough even eventually ever
  every everyone everything exist exists few finally gave get gets getting give given go goes going gone got he her him his
  instead isn just keep kept know later let lets like ll m made make makes many may maybe might more most much must need
  needs never next no nobody not nothing now off often once one only other others out own people perhaps quite rather
  re really same say saying says see seem seems several she since somebody somehow someone something sometimes soon
  still suddenly take takes themselves thing things though till too took try trying two unless until up use uses using usually
  ve very want wants wasn way well went whenever without won yet`);

/** In a plan, these say that something is to be made, and not what. */
export const planningWords = setOf("add adding build create expose implement new reuse support supported");

/** Words of programming languages that products have too. */
export const keywords = setOf("default export import package private public return");

const sceneTerms = memoize(
  () =>
    new Set(
      [
        ...setOf(`app appear application ask browser button click desktop display finish fresh interface moment mouse new
        open paste phone pick pop press program run screen script show shown site tab tap time turn type web website
        window`),
      ].map(stemOf),
    ),
);

/** Whether a word sets the scene, as in "I click the button and it pops up on my screen". It is seldom the subject. */
export const setsTheScene = (word: string): boolean => sceneTerms().has(stemOf(word));

/** What a function does, by the first word of its name. */
export const verbs = {
  acts: /^(?:add|apply|create|dispatch|do|emit|execute|handle|notify|on|perform|post|process|publish|run|save|send|start|store)$/,
  reads: /^(?:as|find|format|get|list|render|show|to)$/,
  checks: /^(?:assert|can|check|ensure|has|is|require|should|validate|verify)$/,
  undoes: /^(?:clean|cleanup|clear|delete|destroy|disable|remove|reset|cancel)$/,
};

/** Whether a word is one of the verbs that functions in any program are named with. */
export const isVerb = (word: string): boolean =>
  /^(?:set|update|new|init|load|read|write|open|close|stop|edit|enable|fetch|parse|build|make|encode|decode|persist|submit)$/.test(
    word,
  ) || Object.values(verbs).some((pattern) => pattern.test(word));

/** On each line, what a user may say, and then what code may call it. A hyphen joins the words of a phrase. */
const thesaurus = `
log-in sign-in logged-in signed-in: login signin auth authenticate session
log-out sign-out logged-out signed-out: logout session expire auth token
sign-up: register signup invite
account member person teammate colleague customer: user
two-factor second-factor multi-factor one-time: 2fa mfa totp otp twofactor
single-sign: sso oidc saml oauth
permission privilege allowed forbidden: permission authorize policy role access acl
ban suspend suspension lock-out: ban disable suspend deactivate
password passphrase: password credential
encrypted: encrypt cipher crypto
notification notify alert remind reminder: notification notify alert message event
email mail newsletter: email mail mailer smtp
text-message: sms phone
subscribe watch: subscription watcher follower
real-time live instantly: websocket socket stream broadcast sse
post submit: create submit store
save persist: save store update create persist
edit change modify rename: update edit
remove delete erase discard: delete remove destroy purge
trash recycle: trash deleted restore
undo revert roll-back: restore rollback revert
unsaved autosave: draft autosave
history: revision version audit
copy duplicate: copy clone duplicate
combine merge: merge duplicate
refuse reject invalid deny: validate check invalid valid
download: export
upload attach attachment: upload attachment file
icon picture photo avatar logo thumbnail: image icon avatar thumbnail
video movie song music: media audio video track
link address: url link
folder: directory dir
archive compression compressed: archive zip compress gzip
search look-up: search query index
rank sort: rank score sort order
home-page front-page: home index
paging pagination: paginate cursor offset
daily nightly weekly monthly hourly periodic periodically: schedule cron job task
background queued: job queue worker task
temporary expire time-out: expire expiration timeout ttl
delay sleep: sleep timer delay
exit quit: shutdown stop close
launch boot startup: start init bootstrap
crash: panic exception error
throttled: limit throttle rate
try-again: retry backoff
stale outdated: cache invalidate refresh
setting preference option configuration: config setting option preference
statistic measurement analytics: metric stats
plugin add-on extension: plugin extension
integration third-party: integration provider webhook
command-line terminal: cli command
language translation: locale i18n translation
dark-mode appearance: theme
shortcut hotkey: hotkey keybinding keymap
database: db sql
pay payment purchase buy: payment charge checkout billing order
bill receipt: invoice billing
basket: cart
discount voucher: discount coupon
delivery: shipping shipment
stock: inventory
appointment booking reservation: booking event reservation
reply: comment
favourite favorite bookmark: favorite star bookmark
label category: tag label category
team organisation workspace: organization team group workspace tenant
synchronise synchronize: sync
sent: send
shown: show
written: write
chosen: choose select
hidden: hide visible
broken: fail error`;

const entries = memoize(() =>
  thesaurus
    .trim()
    .split("\n")
    .flatMap((line) => {
      const [said = "", named = ""] = line.split(": ");
      return said.split(" ").map((phrase) => ({ phrase: phrase.split("-"), named: named.split(" ") }));
    }),
);

/** Stems alone would take "set" for "setting", so the word must also start as the entry does. */
const isFormOf = (word: string, entry: string) => word.startsWith(entry.slice(0, -1)) && stemOf(word) === stemOf(entry);

/** What code may call the thing that a word, or a phrase of two words, stands for. */
export const codeWordsFor = (...words: string[]): string[] =>
  entries()
    .filter(
      ({ phrase }) => phrase.length === words.length && phrase.every((each, at) => isFormOf(words[at] ?? "", each)),
    )
    .flatMap(({ named }) => named);
