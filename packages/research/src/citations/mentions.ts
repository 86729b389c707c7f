/*
 * Finds what a sentence claims about the code, so that each claim can be checked against the index. In
 *
 *   `Door.open()` in src/door.ts logs "the door is open"
 *
 * there is a name, a path and a quotation. Whatever is in back-ticks is a claim. In plain prose only what cannot be
 * ordinary English is one, such as `snake_case`, because a false alarm would remove a true sentence.
 */

/** Something in a statement that the index can confirm or refute. */
export interface Mention {
  kind: "path" | "name" | "quote" | "address";
  text: string;
  /** Whether a name or a path stands alone in quotation marks, as one that is only proposed does. */
  isQuoted?: true;
}

const extensions =
  "[cm]?[jt]sx?|pyi?|ipynb|rs|go|java|kts?|[ch](?:pp|xx)?|cc|hh|cs|rb|php|swift|scala|sh|sql|proto|vue|svelte|" +
  "html|s?css|mdx?|rst|txt|jsonc?|ya?ml|toml|xml|ini|cfg|conf|gradle";
const fileName = new RegExp(`^[^\\s()]*[^\\s().*/]\\.(?:${extensions})$`);
const pathWithExtension = /^[^\s()]*\/[^\s()/]*\.\p{L}\w{0,7}$/u;
/** These look like file names, but are products. */
const productName = /^(Node|Next|Nuxt|Vue|React|Express|Three|D3)\.js$/;
/** Code that is a name: `save`, `Door.open()`, `Vec::push(item)`, `--force`, `@route`, `Option<T>`, `argv[1]`. */
const codeName = /^[@#$&*.:-]*[\p{L}_$][\p{L}\p{N}_$.:#>!-]*(<[^()]*>|\[[^()]*\])?(\(.*\))?$/u;
/** A word of prose that must be code: `add_tax`, `addTax`, `TaxRateTable`, `TAX_RATE`, `total()`, `Cart.total`. */
const proseName =
  /[a-z\d]_[a-z\d]|^[a-z]{2,}[A-Z][a-z]|^([A-Z][a-z\d]+){3}|^[A-Z\d]+_[A-Z]|\w\(.*\)$|^[A-Z][a-z]\w+(\.|::)[a-z_]\w\w/;

export const isPath = (word: string) =>
  (fileName.test(word) || pathWithExtension.test(word)) && !productName.test(word);
const isAddress = (word: string) => /\w:\/\/.|^www\./i.test(word);

export const wordsOf = (code: string): string[] => code.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

/** The parts of a qualified name, without its arguments: `Door.open(key)` gives `Door` and `open`. */
export const chainOf = (name: string): string[] => wordsOf(name.replace(/[(<[].*/, ""));

function inCode(text: string): Mention {
  if (isAddress(text)) return { kind: "address", text };
  if (isPath(text) || /^[\w.-]+(\/[\w.-]*)+$/.test(text)) return { kind: "path", text };
  return { kind: codeName.test(text) ? "name" : "quote", text };
}

function inProse(prose: string, emphasised: boolean): Mention[] {
  // One or two quoted words are usually a figure of speech, and not a quotation.
  const quotes = [...prose.matchAll(/["“]([^"“”]+)["”]/g)]
    .map(([, text = ""]): Mention => ({ kind: "quote", text: text.replace(/[.,]$/, "") }))
    .filter(({ text }) => text.trim().split(" ").length >= 3);
  // A word keeps the brackets of a call, but not those of a plural such as "file(s)".
  const words = (prose.match(/[\p{L}\p{N}_$./\\:@-]+(\((?!e?s\))[\w, ]*\))?/gu) ?? []).map((word) =>
    word.replace(/[.:-]{1,9}$/, ""),
  );
  const named = words.flatMap((text): Mention[] => {
    if (isAddress(text)) return [{ kind: "address", text }];
    const isQuoted = [`"${text}"`, `“${text}”`].some((quoted) => prose.includes(quoted)) || undefined;
    if (isPath(text)) return [{ kind: "path", text, isQuoted }];
    const isName = proseName.test(text) || (emphasised && /[a-z][A-Z]/.test(text));
    return isName && !/[/-]/.test(text) ? [{ kind: "name", text, isQuoted }] : [];
  });
  return [...quotes, ...named];
}

/** The mentions in one span of a sentence. A span with no text, such as a citation, has none. */
export function mentionsIn({ type, text }: { type: string; text?: string }): Mention[] {
  if (text === undefined) return [];
  return type === "code" ? [inCode(text)] : inProse(text, type === "strong");
}

const placeAfterFile = new RegExp(`\\.(?:${extensions})[\\s\`*'")\\],(]{0,4}(?::|#|@|\\bL) ?L?\\d`, "i");

const withoutAddresses = (wording: string) => wording.normalize("NFKC").replace(/\w+:\/\/\S+/g, "");

/** Whether text points at lines of a file, as "line 4" and `a.ts#L4` do. */
export function pointsAtLines(wording: string): boolean {
  const plain = withoutAddresses(wording);
  return placeAfterFile.test(plain) || /\blines? ?:? ?\d|#L\d/i.test(plain);
}

/** Whether text has anything that could be a line number: also any word before a colon and a digit, but for a port. */
export const givesLines = (wording: string): boolean =>
  pointsAtLines(wording) || /(?<!\blocalhos)[\p{L}_)\]][`*]{0,3}:\d/u.test(withoutAddresses(wording));
