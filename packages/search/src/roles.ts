import { type FileRole, roleOf } from "@x/files/roles";
import type { SourceDocument } from "./types";

/** What a document is for. A `declaration` is a header or type stub, and `data` is settings, markup or plain text. */
export type DocumentRole = FileRole | "generated" | "declaration" | "data";

const buildOutput = /(^|\/)dist\//;
const declarationName = /\.(h|hh|hpp|hxx|pyi|d\.[cm]?ts)$/;
const dataName = /\.(jsonc?|jsonl|ya?ml|toml|ini|cfg|xml|csv|tsv|txt|html?|svg|po|pot|lock|snap|ac|am|m4|cmake)$/i;
const projectNote = /(^|\/)(README|CHANGE(S|LOG)|Change[Ll]og|NEWS|HISTORY|RELEASE.NOTES|LICEN[CS]E|COPYING|AUTHORS)$/;

export function roleOfDocument({ path, generated }: SourceDocument): DocumentRole {
  if (generated || buildOutput.test(path)) return "generated";
  const role = roleOf(path);
  if (role !== "source") return role;
  if (projectNote.test(path)) return "docs";
  if (declarationName.test(path)) return "declaration";
  return dataName.test(path) ? "data" : "source";
}
