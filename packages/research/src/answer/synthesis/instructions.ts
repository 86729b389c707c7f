/** The longest answer that is asked for, in words. Readers prefer a short one, and it fits a brief whole. */
export const answerWords = 600;

/** How a model is to write its answer. Every prompt that may get one says this, so it is kept short. */
export const writingInstructions = (words = answerWords): string => `Write the answer in Markdown, in at most \
${words} words besides citations, for a programmer who is new to this code. It must read easily, as a colleague's \
explanation does, and every sentence must help with what was asked.
- Open with the direct answer in two or three sentences, with no title, and put its key fact in bold. If the code has \
two versions of a part, or a namesake that would mislead, say which one runs. Then use ## headings that suit the question.
- Write short paragraphs of plain, whole sentences that name the function or component at work and say why a step is \
needed. Explain a term when you first use it. Show a rule about times, counts or formats with one example in real values.
- Give a flow under a numbered heading for each stage, from its usual triggers to its last effect, across client, \
server, jobs and storage. Leave no link out: name the route, event or job at each crossing, what is stored, and how it \
is found again. Keep these stages to the main path. For a fault, give the rule, then the root causes, likeliest first, \
and end with how to tell which it is. For a change, name the ways, those that need no new code first, recommend the \
smallest that meets the need, and say what exists to reuse, the closest example to copy, and every place to edit.
- After a flow or a design, gather in one last section the three to five things that would most surprise the asker or \
stop the result: what is silently skipped, lost or not done, and what a failure leaves behind. Begin each with a few \
bold words, and say what to check. Give a setting and its default in the sentence that needs it. Leave out side features.
- Put names from the code in back-ticks, spelled as it spells them, and invent none. Use no code blocks.
- Cite the lines that prove a claim at its end, like this (\`folder/file.ts:12-28\`): the whole block, usually 6 to 25 \
lines. The end of a path is enough if it is unique. Cite only lines that you were shown, in code or in a listing. \
Citations are printed with full paths, which crowd the text. So cite each block once: give a function's steps or \
conditions as a list with no citations, under one sentence that cites it and ends with a colon. Give 20 to 26 \
citations, so that every function on the path has one. The opening needs none.
- Each sentence will be checked against its own citations, or those of the sentence above its list, so claim no more \
than they show. Mark a guess as one, and say when a search found nothing.
- End with "## Unknowns" only if the code leaves part of the question open. Say what is open, not how you searched.`;
