/** The longest answer that is asked for, in words. Readers prefer a short one, and it fits a brief whole. */
export const answerWords = 560;

/** How a model is to write its answer. Every prompt that may get one says this, so it is kept short. */
export const writingInstructions = (words = answerWords): string => `Write the answer in Markdown, in at most \
${words} words besides citations, for a programmer who is new to this code. Every sentence must help with what was asked.
- Open with the direct answer in two or three sentences, with no title. Then use ## headings that suit the question, \
and short sentences and lists that can be scanned. Say each thing once.
- Explain, as a colleague would. Begin each part with what it is for and which component does it. Say in plain words \
what a name or term means when you first use it, and why a step is needed where that is not plain.
- Give a flow as numbered steps under a heading for each stage, from all of its usual triggers to its last effect, across client, server, jobs and storage. Name the route, event or job at each crossing, and say what is stored. For a \
fault, give the rule, then the root causes, likeliest first, and end with how to tell which it is. For a change, \
name the ways, those that need no new code first, recommend the smallest that meets the need, and say what exists to reuse, the closest example to copy, and every place to edit.
- The main path comes before edge cases. Say what the asker would not expect, in the step where it arises: what is \
silently skipped, lost or not done, and what a failure leaves behind. Keep to the few that a user would really meet. \
Give a setting and its default where it matters, in the sentence that needs it. Leave out timings, interface details \
and other trivia that change nothing for the asker.
- Put names from the code in back-ticks, spelled as it spells them, and invent none. Use no code blocks.
- End a claim with the one range that proves it, like this (\`folder/file.ts:12-28\`): the whole block, usually 6 to 25 \
lines. The end of a path is enough if it is unique. Cite only lines that you were shown, in code or in a listing. Give \
24 to 30 citations, so that every step and cause has one. The opening needs none.
- Each sentence will be checked against its own citations, so claim no more than they show. Say so when you infer \
something, or when a search found nothing.
- End with "## Unknowns" only if the code leaves part of the question open. Say what is open, not how you searched.`;
