import { clip } from "@x/common";
import { html, type Markup } from "./markup";

const longestLine = 400;
const hashComments = new Set(["python", "ruby", "bash", "shell", "yaml", "toml", "make", "makefile", "dockerfile"]);
const slashComments = new Set(
  "javascript typescript tsx jsx rust go java c cpp csharp kotlin php swift scala json".split(" "),
);

const keywords =
  "abstract|and|as|assert|async|await|break|case|catch|class|const|continue|def|default|defer|do|elif|else|enum|" +
  "except|export|extends|false|False|final|finally|fn|for|from|func|function|if|impl|implements|import|in|interface|" +
  "is|lambda|let|loop|match|mod|mut|namespace|new|nil|None|not|null|or|override|package|private|protected|pub|" +
  "public|raise|range|return|self|static|struct|super|switch|this|throw|throws|trait|true|True|try|type|typedef|" +
  "undefined|unsafe|use|var|virtual|void|where|while|with|yield";

/** One pattern for each family of languages. Each group's name is the class that colours it. */
function tokenPattern(language: string): RegExp | undefined {
  const hashes = hashComments.has(language);
  if (!hashes && !slashComments.has(language)) return undefined;
  const comment = hashes ? '#.*|"""[^]*?(?:"""|$)' : String.raw`//.*|/\*[^]*?(?:\*/|$)`;
  // In Rust a lone apostrophe starts a lifetime.
  const apostrophes = language === "rust" ? String.raw`'\\?.'` : String.raw`'(?:\\.|[^'\\\n])*'`;
  const groups = {
    comment,
    string: String.raw`"(?:\\.|[^"\\\n])*"|\x60[^\x60\n]*\x60|${apostrophes}`,
    keyword: String.raw`(?<![\w.])(?:${keywords})\b`,
    number: String.raw`\b\d[\w.]*`,
    call: String.raw`\b[A-Za-z_]\w*(?=!?\()`,
  };
  return new RegExp(
    Object.entries(groups)
      .map(([name, pattern]) => `(?<${name}>${pattern})`)
      .join("|"),
    "g",
  );
}

/** Colours code by its tokens, and gives it line by line. Other text stays plain. */
export function highlight(source: readonly string[], language: string): Markup[][] {
  if (source.length === 0) return [];
  const code = source.map((line) => clip(line, longestLine)).join("\n");
  const lines: Markup[][] = [[]];
  const add = (text: string, kind?: string) => {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part !== "") lines.at(-1)?.push(kind ? html`<span class="${kind}">${part}</span>` : html`${part}`);
    }
  };
  const pattern = tokenPattern(language);
  let from = 0;
  for (const { 0: token, index, groups = {} } of pattern ? code.matchAll(pattern) : []) {
    add(code.slice(from, index));
    add(
      token,
      Object.keys(groups).find((kind) => groups[kind] !== undefined),
    );
    from = index + token.length;
  }
  add(code.slice(from));
  return lines;
}
