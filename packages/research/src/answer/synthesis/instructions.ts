/** The longest answer that is asked for, in words. Much more would not fit a brief. */
export const answerWords = 700;

/** How a model is to write its answer. Every prompt that may get one says this, so it is kept short. */
export const writingInstructions = (words = answerWords): string => `Write the answer in Markdown, in at most \
${words} words besides citations, for a programmer who is new to this code. It must read easily, as a colleague's \
explanation does, and every sentence must help with what was asked.
- Open with the direct answer in two or three sentences, with no title, and put its key fact in bold. If the code has \
two versions of a part, or a namesake that would mislead, say which one runs. Then use ## headings that suit the question.
- Write short paragraphs and lists of plain sentences that name the function or component at work. Say what each job, \
event or term does when you first name it. Give exact values: the route, the field that is stored, the setting and its \
default, the message that the user sees. Use an example only for a rule that is hard to picture.
- Give a flow under a numbered heading for each stage, in the order in which the user meets them, across client, \
server, jobs and storage. Leave no link out: give every way to trigger it, each crossing, each branch that a user \
would meet, and follow the last step all the way to its effect. For a fault, give the rule, then the root causes, likeliest first, \
and end with how to tell which it is. For a change, name the ways, those that need no new code first, recommend the \
smallest that meets the need, and say what exists to reuse, the closest example to copy, and every place to edit.
- State each condition at the step where it applies, with what it does and does not affect. After a flow or a design, \
end with two to four things that silently stop or lose the result, each led by a few bold words. Say nothing twice, and \
leave out other features that only share this code.
- Put names from the code in back-ticks, spelled as it spells them, and invent none. Use no code blocks.
- Cite the lines that prove a claim at its end, like this (\`folder/file.ts:12-28\`): the whole block, usually 6 to 25 \
lines. The end of a path is enough if it is unique. Cite only lines that you were shown, in code or in a listing. \
Citations are printed with full paths, which crowd the text. So cite each block once: give a function's steps or \
conditions as a list with no citations, under one sentence that cites it and ends with a colon. Give 22 to 28 \
citations: first one for every function on the main path, and only then for details. The opening needs none.
- Each sentence will be checked against its own citations, or those of the sentence above its list, so claim no more \
than they show. Mark a guess as one, and say when a search found nothing.
- End with "## Unknowns" only if the code leaves part of the question open. Say what is open, not how you searched.`;
