import type { Command } from "@x/research";

/** Reading stops here, so that an endless stream ends too. It is far more than any operation accepts. */
const MAX_CHARACTERS = 2 ** 20;

/** The input, with the text of standard input in place of a `-` that stands for it. */
export async function withStandardInput({ standardInput: field }: Command, input: Record<string, unknown>) {
  if (field === undefined || input[field] !== "-") return input;
  let text = "";
  for await (const piece of process.stdin.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_CHARACTERS) break;
  }
  return { ...input, [field]: text };
}
