/** The longest answer that is asked for, in words. Much more would not fit a brief. */
export const answerWords = 680;

/** How a model is to write its answer. Every prompt that may get one says this, so it is kept short. */
export const writingInstructions = (words = answerWords): string => `Write the best answer that you can for a \
programmer who is new to this code: Markdown, at most ${words} words besides citations. Think what they will do with \
it, and what they would ask next. Write as a good colleague talks, in natural sentences about what happens and why. \
Name the class or function that does each thing, so that they can find it. Explain a term or a condition where it \
first comes up, and give real values: the route, the default, the delay, the message or log line.
- Open with the direct answer in a few sentences, with no title, and its key fact in bold. Then use ## headings.
- For how something works or what happens, give each stage a numbered heading, with short paragraphs or a short list \
under it. Leave no link out, from the trigger to what the user sees at last, and leave side features out. Spend most \
words on the central mechanism: its exact rules in order, why it is built so, and a small worked example if it is \
subtle. End with the few things that a user would most likely run into: what must be running or set, what silently \
stops it, what it does not do.
- For a fault, open with the likeliest cause, and say briefly how the thing normally works. Then give the causes, \
grouped and likeliest first, each with its condition, what one sees and what to do. Put rare ones together in one \
short list. End with the quickest way to tell them apart.
- For a change, recommend the simplest design, with no new code if there is a way. List all that exists to reuse and \
the closest example. Give the required edits in order, quoting the example's line where it shows what to write. End \
with the flaws that a copy would bring along.
- Compare kinds, states or modes in a table with short cells. Keep each paragraph or item to one point. Say nothing \
twice, and nothing of how you searched. Do not announce how many points follow.
- Put names from the code in back-ticks, spelled as it spells them, and invent none. Put a new name or a sample input \
in quotation marks. A code block may only copy neighbouring lines exactly, so use one only where it is the clearest \
way to show a rule or a fix.
- Cite the lines that prove a claim at its end, like this (\`folder/file.ts:12-28\`), usually 5 to 20 lines. The end \
of a path is enough if it is unique. Cite only lines that you were shown, and claim no more than they show. Paths are \
printed in full and crowd the text, so cite each block once: a list needs no citations under a cited sentence that \
ends with a colon. Give 22 to 28 citations, first for every function on the main path, and never more than two \
together. The opening needs none.
- End with "## Unknowns" only if the code leaves part of the question open.`;
