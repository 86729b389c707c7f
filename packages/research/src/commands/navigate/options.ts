// Turns an operation's context and input into the plain arguments that navigation takes.
import { parsePlace } from "@x/common";
import type { ServerAccess } from "../../navigation/language-servers/pool";
import type { ServerOptions } from "../../navigation/resolve-gaps";
import type { OperationContext } from "../context";

/** A file name with an extension, perhaps after a drive letter, and then perhaps `:name`. */
const fileAndName = /^((?:[A-Za-z]:)?[^:]*\.\w+)(:.+)?$/;

/** A symbol as the user wrote it, with the file of a `file:line` or `file:name` made root-relative. */
export function normaliseSymbol(context: Pick<OperationContext, "path">, symbol: string): string {
  // A route or a URL may end like a file's name.
  if (/^\s*([a-z]+ +\/|([a-z]+ +)?https?:\/\/)/i.test(symbol)) return symbol;
  const { path, startLine, endLine } = parsePlace(symbol.trim());
  const [, file, name = ""] = fileAndName.exec(path) ?? [];
  const lines = startLine === undefined ? "" : `:${startLine}${endLine === startLine ? "" : `-${endLine}`}`;
  // With no folder and nothing after it, `Session.save` is a symbol, though it looks like a file.
  if (file === undefined || (name + lines === "" && !/[\\/]/.test(file))) return symbol;
  return context.path(file) + name + lines;
}

/** How to run language servers, or undefined when the configuration turns them off. */
export function serverAccess({ root, trusted, config, resource }: OperationContext): ServerAccess | undefined {
  const { enabled = true, commands, timeout } = config.language_servers ?? {};
  return enabled ? { root, trusted, commands, timeoutSeconds: timeout, resource } : undefined;
}

export function serverOptions(context: OperationContext, input: { servers: boolean }): ServerOptions {
  return {
    signal: context.signal,
    onEvent: context.onEvent,
    servers: input.servers ? serverAccess(context) : undefined,
  };
}
