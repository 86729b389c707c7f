// All that chunking needs of Node. The build for browsers puts web.ts in this file's place.
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

export { isUtf8 } from "node:buffer";

export const sha256 = (text: string): string => hash("sha256", text);

export const gunzip = async (bytes: Uint8Array): Promise<Uint8Array> => gunzipSync(bytes);

const pathOf = (place: string) => (place.startsWith("file:") ? fileURLToPath(place) : place);

/** Reads a file by its path or its `file:` URL. */
export const readBytes = async (place: string): Promise<Uint8Array> => readFileSync(pathOf(place));

export const fileIn = (folder: string, name: string): string => join(pathOf(folder), name);

export const warn = (message: string): void => process.emitWarning(message, "CairnWarning");
