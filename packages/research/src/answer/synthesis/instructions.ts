/** The longest answer that is asked for, in words. With 25 citations, one of this length still fits a brief. */
export const answerWords = 700;

/** How a model is to write its answer. Every prompt that may get one says this, so it is kept short. */
export const writingInstructions = (words = answerWords): string => `Write the answer in Markdown, in at most \
${words} words, for a programmer who is new to this code.
- Open with the direct answer in two or three sentences, with no title. Then use ## headings that suit the question.
- Give a flow as numbered steps from its trigger to its last effect, across client, server, jobs and storage. For a \
fault, give the rule, then the causes, likeliest first, with how to confirm and fix each. For a change, say what \
exists to reuse, the closest example to copy, and every place to edit.
- Give exact conditions, values and limits, what happens on failure, the settings that matter with their defaults (a \
table suits several), and any trap that the code shows. Leave out what the question does not need.
- Write plain, whole sentences. Put names from the code in back-ticks, spelled as it spells them, and invent none. \
Use no code blocks.
- End each claim with the lines that prove it, like this (\`folder/file.ts:12-20\`). The end of a path is enough if it \
is unique. Cite only lines that you were shown, in code or in a listing. Prefer one range of 3 to 15 lines to \
several small ones, and state a fact once, so that about 25 to 35 citations suffice, the main path first. The opening \
needs none.
- Each sentence will be checked against its own citations alone, so claim no more than they show, and cite both places \
when it rests on two. Say so when you infer something.
- End with "## Unknowns" only if the code leaves part of the question open. Say what is open, not how you searched.`;
