/** The symbols that a proof is about, each under every name by which it can be written. */
import { groupBy, memoize } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { LanguageProfile } from "../profile/profile";
import type { ResolvedFile } from "../resolved";
import type { GraphSymbol } from "../types";
import type { Lookup } from "./lookup";
import { isRoutine, isType, ownerName } from "./symbols";

export interface Subject {
  symbol: GraphSymbol;
  profile: LanguageProfile | undefined;
  /** A name that stands for the symbol: its own, its class's for a constructor, or one that a convention derives. */
  name: string;
  isDerived: boolean;
  /** It belongs to a type or an object, so it is reached through a receiver. */
  isMember: boolean;
  /** The function in which it is declared. Nothing outside that function can name it. */
  localTo: GraphSymbol | undefined;
}

const byQualifiedName = memoize(
  (file: ResolvedFile) => groupBy(file.symbols.slice(1), ({ qualifiedName }) => qualifiedName),
  new WeakMap(),
);

/** The symbol of the same file that directly holds this one. */
export function ownerIn(file: ResolvedFile, symbol: GraphSymbol): GraphSymbol | undefined {
  const owners = byQualifiedName(file).get(ownerName(symbol));
  return owners?.find(({ startLine, endLine }) => startLine <= symbol.line && symbol.line <= endLine);
}

/** The subjects by name. */
export async function subjectsOf(lookup: Lookup, symbols: readonly GraphSymbol[]): Promise<Map<string, Subject[]>> {
  const files = new Map((await lookup.filesOf(symbols)).map((file) => [file.path, file]));
  const subjects = symbols.flatMap((symbol): Subject[] => {
    const { kind, name, path } = symbol;
    const file = files.get(path);
    if (!file || kind === "file") return [];
    const [profile, owner] = [lookup.profileOf(symbol), ownerIn(file, symbol)];
    const isMember = kind === "method" || kind === "field" || (!!owner && (isType(owner) || owner.kind === "variable"));
    const localTo = !isMember && owner && isRoutine(owner) ? owner : undefined;
    const own = { symbol, profile, name, isDerived: false, isMember: isMember && !isType(symbol), localTo };
    if (kind === "constructor") {
      const made = { ...own, name: ownerName(symbol).split(".").at(-1) ?? name, isMember: false };
      return made.name === name ? [made] : [own, made];
    }
    return [own, ...(profile?.derivedNames?.(symbol) ?? []).map((other) => ({ ...own, name: other, isDerived: true }))];
  });
  return groupBy(subjects, ({ name }) => name);
}

/** Whether the symbol can be named anywhere in a file. Source does not use what tests declare. */
export function isVisibleIn({ symbol, localTo }: Subject, path: string): boolean {
  return path === symbol.path || (!localTo && (roleOf(symbol.path) !== "test" || roleOf(path) !== "source"));
}

/** Whether the symbol can be named at a line. */
export function isVisibleAt(subject: Subject, path: string, line: number): boolean {
  const { localTo } = subject;
  return isVisibleIn(subject, path) && (!localTo || (localTo.startLine <= line && line <= localTo.endLine));
}
