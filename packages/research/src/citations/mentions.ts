import type { Piece } from "../answer/synthesis/statement";

/** Something in a statement that the index can confirm or refute. */
export interface Mention {
  kind: "path" | "name" | "quote" | "address";
  text: string;
}

const extensions =
  "[cm]?[jt]sx?|pyi?|ipynb|rs|go|java|kts?|[ch](?:pp|xx)?|cc|hh|cs|rb|php|swift|scala|sh|sql|proto|vue|svelte|" +
  "html|s?css|mdx?|rst|txt|jsonc?|ya?ml|toml|xml|ini|cfg|conf|gradle";
const fileName = new RegExp(`^[^\\s()]*[^\\s().*/]\\.(?:${extensions})$`);
const pathWithExtension = /^[^\s()]*\/[^\s()/]*\.\p{L}\w{0,7}$/u;
const productName = /^(Node|Next|Nuxt|Vue|React|Express|Three|D3)\.js$/;
/** `save`, `Door.open()`, `Vec::push(item)`, `--force`, `@route`, `Option<T>`, `argv[1]`: any code that is a name. */
const codeName = /^[@#$&*.:-]*[\p{L}_$][\p{L}\p{N}_$.:#>!-]*(<[^()]*>|\[[^()]*\])?(\(.*\))?$/u;
/** In prose only unmistakable code counts: snake_case, camelCase, three humps, a member, or a call. */
const proseName =
  /[a-z\d]_[a-z\d]|^[a-z]{2,}[A-Z][a-z]|^([A-Z][a-z\d]+){3}|^[A-Z\d]+_[A-Z]|\w\(.*\)$|^[A-Z][a-z]\w+(\.|::)[a-z_]\w\w/;

export const isPath = (word: string) =>
  (fileName.test(word) || pathWithExtension.test(word)) && !productName.test(word);
const isAddress = (word: string) => /\w:\/\/|^www\./i.test(word);

export const wordsOf = (code: string): string[] => code.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

/** The chain of a name, without arguments: `Door.open(key)` gives `Door` and `open`. */
export const chainOf = (name: string): string[] => wordsOf(name.replace(/[(<[].*/, ""));

function inCode(text: string): Mention {
  if (isAddress(text)) return { kind: "address", text };
  if (isPath(text) || /^[\w.-]+(\/[\w.-]*)+$/.test(text)) return { kind: "path", text };
  return { kind: codeName.test(text) ? "name" : "quote", text };
}

function inProse(prose: string, emphasised: boolean): Mention[] {
  const quotes = [...prose.matchAll(/["“]([^"“”]+)["”]/g)]
    .map(([, text = ""]): Mention => ({ kind: "quote", text: text.replace(/[.,]$/, "") }))
    .filter(({ text }) => text.trim().split(" ").length >= 3);
  const words = (prose.match(/[\p{L}\p{N}_$./\\:@-]+(\((?!e?s\))[\w, ]*\))?/gu) ?? []).map((word) =>
    word.replace(/[.:-]{1,9}$/, ""),
  );
  const named = words.flatMap((text): Mention[] => {
    if (isAddress(text)) return [{ kind: "address", text }];
    if (isPath(text)) return [{ kind: "path", text }];
    const isName = proseName.test(text) || (emphasised && /[a-z][A-Z]/.test(text));
    return isName && !/[/-]/.test(text) ? [{ kind: "name", text }] : [];
  });
  return [...quotes, ...named];
}

export function mentionsIn(piece: Piece): Mention[] {
  if (piece.type === "reference") return [];
  return piece.type === "code" ? [inCode(piece.text)] : inProse(piece.text, piece.type === "strong");
}

const placeAfterFile = new RegExp(`\\.(?:${extensions})[\\s\`*'")\\],(]{0,4}(?::|#|@|\\bL) ?L?\\d`, "i");

/** Whether text gives line numbers. The model is shown none, so any that it gives are made up. */
export function givesLines(wording: string): boolean {
  const plain = wording.normalize("NFKC").replace(/\w+:\/\/\S+/g, "");
  return (
    placeAfterFile.test(plain) ||
    /\blines? ?:? ?\d|#L\d/i.test(plain) ||
    /(?<!\blocalhos)[\p{L}_)\]][`*]{0,3}:\d/u.test(plain)
  );
}
