// What the model is told. All of it is sent again in every round, so every sentence here is paid for several times.
import { formatCount, plural } from "@x/common";
import { untrustedText } from "../model/writer";
import { requestKinds } from "../reading/kinds";
import { writingInstructions } from "../synthesis/instructions";
import { lookUpTool } from "./protocol";

export const systemPrompt = (hasTool: boolean): string => `You answer a question about a repository. First read its \
code, in a few rounds. Then write the answer. ${untrustedText}

To read, ${hasTool ? `call ${lookUpTool.name} with` : "reply with nothing but"} requests, one on each line, 8 to 20 at once:
${[...requestKinds].map(([kind, { usage }]) => `${kind} ${usage}`).join("\n")}
drop FILE[:10-40] (takes code that you will not cite out of later rounds)
note TEXT (kept for you)
The end of a path is enough for FILE. Code stays from round to round, but the map and listings are shown once: act on \
them now, or note what you need. Guess names freely, since a miss gives the nearest. Use each round's room: read the central files whole, and functions elsewhere.
Follow the behaviour from end to end: what triggers it in the interface, the route and its guards, the logic, \
background work, storage, and what the user then sees. Look for other paths and mechanisms to the same effect, for where the values that a rule tests come from, for failures, and for \
settings and their defaults, which a profile or a form may override. Search the project's own docs for requirements, warnings and how-tos. Before you write, look up \
whatever you would list as unknown.

${writingInstructions()}`;

export interface Standing {
  /** How many more rounds of reading there can be, this one included. */
  rounds: number;
  /** The most tokens that this round can bring. */
  tokens: number;
  isFirst: boolean;
  /** The planned rounds are over, and tokens are left for one more. */
  isSpare: boolean;
  maySurvey: boolean;
  /** The last reply was of no use. */
  needsReminder: boolean;
}

export function closingLine({ rounds, tokens, isFirst, isSpare, maySurvey, needsReminder }: Standing): string {
  const reminder = needsReminder ? "Your last reply could not be used. " : "";
  const nothing = "If the repository has nothing on the subject, reply NOTHING.";
  if (rounds === 0) return `${reminder}Reading is over. Write the answer now, with citations. ${nothing}`;
  if (isSpare)
    return `${reminder}Write the answer now. Only if a look-up would settle a fact that it needs, send requests once more.`;
  const size = `up to ${formatCount(Math.round(tokens / 100) * 100)} tokens (about ${Math.round(tokens / 120) * 10} lines)`;
  const left =
    rounds === 1
      ? `This is the last round of reading, and brings ${size}.`
      : `${plural(rounds, "round")} of reading left. This one brings ${size}.`;
  if (!isFirst) {
    const purpose =
      "Go through the answer in your mind, and ask for each link that you have not seen: other triggers, helpers whose result you would have to guess, what each job or event does, the last step, and what could skip or break it.";
    return `${reminder}${left} ${purpose} Send requests, unless one function holds the whole answer.`;
  }
  const survey = " Only if the question asks for an inventory of the whole repository, reply SURVEY.";
  return `${reminder}${left} Send requests.${maySurvey ? survey : ""}`;
}
