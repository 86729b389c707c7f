// What node.ts provides, for a browser or a web worker.
import { sha256 as digest } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type * as node from "./node";

export const isUtf8 = (bytes: Uint8Array): boolean => {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
};

/** The browser's own digest is asynchronous, and absent from a page that is served over plain HTTP. */
export const sha256: typeof node.sha256 = (text) => bytesToHex(digest(new TextEncoder().encode(text)));

export const gunzip: typeof node.gunzip = async (bytes) => {
  const inflated = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
};

export const readBytes: typeof node.readBytes = async (url) => {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
};

export const fileIn: typeof node.fileIn = (folder, name) => `${folder.replace(/\/$/, "")}/${name}`;

export const warn: typeof node.warn = (message) => console.warn(message);
