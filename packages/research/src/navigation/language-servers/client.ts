// Asks one running language server for definitions, references and callers, and keeps it in step with the index.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { within } from "@x/files/disk";
import type { IndexedFile, Snapshot } from "@x/indexer";
import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  FileEvent,
  Location,
  LocationLink,
  TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import { columnsOf } from "../source-lines";
import type { Connection } from "./connection";

/** A name on a line. The client finds its column. */
export interface NamedPlace {
  path: string;
  line: number;
  name: string;
}

/** Where a server points. With no `path`, that is outside the repository. */
export interface ServerLocation {
  path?: string;
  line: number;
}

const MAX_OPEN_FILES = 100;
const COLD_RETRY_MS = 400;
// The protocol's package is used for its types alone, so the few numbers that are needed are repeated here.
const CONTENT_MODIFIED = -32801;
const FileChange = { created: 1, changed: 2, deleted: 3 } as const;
const languageIds: Record<string, string> = { tsx: "typescriptreact" };

/** A running server, in terms of root-relative paths and lines that count from one. */
export class LanguageClient {
  #files: Map<string, IndexedFile> | undefined;
  #generation: number | undefined;
  /** The lines of the open files, as the index has them, so that both sides count the same lines. */
  readonly #open = new Map<string, readonly string[]>();
  /** The methods that have been asked before. */
  readonly #warm = new Set<string>();

  constructor(
    readonly name: string,
    private readonly root: string,
    private readonly languages: readonly string[],
    readonly connection: Connection,
  ) {}

  serves(path: string): boolean {
    return this.languages.includes(this.#files?.get(path)?.language ?? "");
  }

  /** Tells the server what has changed since the last question. */
  async sync(snapshot: Snapshot): Promise<void> {
    if (this.#open.size > MAX_OPEN_FILES) for (const path of [...this.#open.keys()]) this.#close(path);
    if (snapshot.generation === this.#generation) return;
    const files = new Map((await snapshot.files()).map((file) => [file.path, file]));
    const before = this.#files ?? files;
    const changes = [...new Set([...before.keys(), ...files.keys()])].flatMap((path): FileEvent | [] => {
      if (before.get(path)?.hash === files.get(path)?.hash) return [];
      this.#close(path);
      const type = before.has(path) ? (files.has(path) ? "changed" : "deleted") : "created";
      return { uri: this.#uriOf(path), type: FileChange[type] };
    });
    if (changes.length > 0) this.connection.notify("workspace/didChangeWatchedFiles", { changes });
    [this.#files, this.#generation] = [files, snapshot.generation];
  }

  async #linesOf(snapshot: Snapshot, path: string): Promise<readonly string[]> {
    const known = this.#open.get(path);
    const text = known ? undefined : await snapshot.text(path);
    const lines = known ?? (await snapshot.lines(path)) ?? [];
    if (text !== undefined && !this.#open.has(path)) {
      const language = this.#files?.get(path)?.language ?? "";
      const textDocument = { uri: this.#uriOf(path), languageId: languageIds[language] ?? language, version: 1, text };
      this.connection.notify("textDocument/didOpen", { textDocument });
      this.#open.set(path, lines);
    }
    return lines;
  }

  /** For each time that the name is written on the line, what it stands for. */
  async definitions(snapshot: Snapshot, place: NamedPlace, signal: AbortSignal): Promise<ServerLocation[][]> {
    const answers: ServerLocation[][] = [];
    for (const position of await this.#positionsOf(snapshot, place)) {
      const locations = await this.#ask<Location | LocationLink>("textDocument/definition", position, signal);
      answers.push(locations.map((location) => this.#placeOf(location)));
    }
    return answers;
  }

  async references(snapshot: Snapshot, symbol: NamedPlace, signal: AbortSignal): Promise<ServerLocation[]> {
    const position = (await this.#positionsOf(snapshot, symbol))[0];
    if (!position) return [];
    const params = { ...position, context: { includeDeclaration: false } };
    return (await this.#ask<Location>("textDocument/references", params, signal)).map((each) => this.#placeOf(each));
  }

  async callers(snapshot: Snapshot, symbol: NamedPlace, signal: AbortSignal): Promise<ServerLocation[]> {
    const position = (await this.#positionsOf(snapshot, symbol))[0];
    const [item] = position
      ? await this.#ask<CallHierarchyItem>("textDocument/prepareCallHierarchy", position, signal)
      : [];
    if (!item) return [];
    const calls = await this.#ask<CallHierarchyIncomingCall>("callHierarchy/incomingCalls", { item }, signal);
    return calls.flatMap(({ from: { uri }, fromRanges }) => fromRanges.map((range) => this.#placeOf({ uri, range })));
  }

  /** A server that is still loading may answer with nothing, so the first such answer of each kind is asked again. */
  async #ask<Item>(method: string, params: object, signal: AbortSignal): Promise<Item[]> {
    const request = async () =>
      [(await this.connection.request<Item | Item[]>(method, params, signal)) ?? []].flat() as Item[];
    const isCold = !this.#warm.has(method);
    this.#warm.add(method);
    try {
      const items = await request();
      if (items.length > 0 || !isCold) return items;
    } catch (error) {
      if ((error as { code?: unknown } | undefined)?.code !== CONTENT_MODIFIED) throw error;
    }
    await setTimeout(COLD_RETRY_MS, undefined, { signal });
    return request();
  }

  async #positionsOf(snapshot: Snapshot, { path, line, name }: NamedPlace): Promise<TextDocumentPositionParams[]> {
    const text = (await this.#linesOf(snapshot, path))[line - 1] ?? "";
    const textDocument = { uri: this.#uriOf(path) };
    return columnsOf(text, name).map((character) => ({ textDocument, position: { line: line - 1, character } }));
  }

  #close(path: string): void {
    if (!this.#open.delete(path)) return;
    this.connection.notify("textDocument/didClose", { textDocument: { uri: this.#uriOf(path) } });
  }

  #uriOf(path: string): string {
    return pathToFileURL(join(this.root, path)).href;
  }

  #placeOf(location: Location | LocationLink): ServerLocation {
    const [uri, { start }] =
      "uri" in location ? [location.uri, location.range] : [location.targetUri, location.targetSelectionRange];
    const path = uri.startsWith("file:") ? within(this.root, fileURLToPath(uri)) : undefined;
    return { path: path !== undefined && this.#files?.has(path) ? path : undefined, line: start.line + 1 };
  }
}
