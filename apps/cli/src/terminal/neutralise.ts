/** Control characters but tab and line feed, and the marks that make text display in another order. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Makes text from a repository or a model unable to move the cursor, retitle the window or fake a link. */
export const neutralise = (text: string): string => text.replace(UNSAFE, escaped);

/** JSON that is safe on a terminal too, and parses to the same value. */
export const toJson = (value: unknown, indent = 0): string => neutralise(JSON.stringify(value, null, indent));
