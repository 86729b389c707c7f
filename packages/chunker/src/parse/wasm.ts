// Finds the WASM of the parser and of its grammars: in the package's own grammars/ folder, or where the host says.
import { CairnError, checkArgument, messageOf } from "@x/common";
import { shippedGrammars } from "../languages/grammars";
import { fileIn, gunzip, readBytes } from "../platform/node";
import type { Grammar, WasmSource } from "../types";

const startsWith = (bytes: Uint8Array, ...signature: number[]) => signature.every((byte, at) => bytes[at] === byte);

function ownFolder(): string {
  const ownUrl: string | undefined = import.meta.url;
  if (!ownUrl) throw new Error("a bundle does not know where the package is");
  // The build puts this module in dist/, one level nearer to the package's root than its source is.
  return new URL(ownUrl.endsWith(".ts") ? "../../grammars" : "../grammars", ownUrl).href;
}

async function askHost(load: Exclude<WasmSource, string | URL>, file: string): Promise<Uint8Array> {
  const bytes = await load(file);
  const isView = ArrayBuffer.isView(bytes);
  checkArgument(isView || bytes instanceof ArrayBuffer, "what wasm() returns", "a Uint8Array or an ArrayBuffer", bytes);
  return isView ? bytes : new Uint8Array(bytes);
}

/** The content says whether a file is compressed. Its name cannot, because a web server may have inflated it. */
async function inflated(bytes: Uint8Array): Promise<Uint8Array> {
  const wasm = startsWith(bytes, 0x1f, 0x8b) ? await gunzip(bytes) : bytes;
  if (!startsWith(wasm, 0x00, 0x61, 0x73, 0x6d)) throw new Error("it is not WebAssembly");
  return wasm;
}

/** Reads one of the files that the package ships, by its name without `.gz`. */
export async function readShipped(name: string, source: WasmSource | undefined): Promise<Uint8Array> {
  const file = `${name}.gz`;
  try {
    if (typeof source === "function") return await inflated(await askHost(source, file));
    return await inflated(await readBytes(fileIn(String(source ?? ownFolder()), file)));
  } catch (cause) {
    const message = `Cannot load ${file} (${messageOf(cause)}). In a bundle or a browser, copy the grammars/ folder of @x/chunker, and pass its place as the option "wasm".`;
    throw new CairnError("missing_dependency", message, { value: file, cause });
  }
}

export function unreadableGrammar({ language, wasm }: Grammar, cause: unknown): CairnError {
  const message = `Cannot read the ${language} grammar (${messageOf(cause)}). Set "wasm" to the path of a .wasm file.`;
  return new CairnError("invalid_config", message, { value: wasm, cause });
}

export const isShipped = (grammar: Grammar): boolean => shippedGrammars.includes(grammar);

export async function readGrammar(grammar: Grammar, source: WasmSource | undefined): Promise<Uint8Array> {
  if (isShipped(grammar)) return readShipped(grammar.wasm, source);
  try {
    return await inflated(
      await (typeof source === "function" ? askHost(source, grammar.wasm) : readBytes(grammar.wasm)),
    );
  } catch (cause) {
    throw unreadableGrammar(grammar, cause);
  }
}
