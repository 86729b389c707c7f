import { isUtf8 } from "node:buffer";
import { readFileSync, rmSync, statSync } from "node:fs";
import { CairnError, codeOf, messageOf } from "@x/common";
import { replaceFile } from "@x/files/disk";

const MAX_BYTES = 2 ** 20;

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > MAX_BYTES) throw new Error("it is larger than 1 MB");
    return readFileSync(path);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return Buffer.alloc(0);
    const message = `Cannot read ${path}: ${messageOf(cause)}. Mend or remove it.`;
    throw new CairnError("invalid_config", message, { value: path, cause });
  }
}

/**
 * A person's file, read so that it can be written back with every other byte as it was. Its text is empty if it does
 * not exist. Latin-1 stands for any old code page, since it carries each byte through unchanged.
 */
export function openTextFile(path: string) {
  const bytes = readBytes(path);
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const encoding = isUtf16 ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const decoded = bytes.toString(encoding);
  if (decoded.includes("\0")) throw new CairnError("invalid_config", `${path} is not UTF-8 text. Save it as that.`);
  const mark = decoded.startsWith("\ufeff") ? "\ufeff" : "";
  return {
    text: decoded.slice(mark.length),
    /** The end of its first line, which new lines should have too. */
    eol: /\r?\n/.exec(decoded)?.[0] ?? "\n",
    write: (text: string) => replaceFile(path, Buffer.from(mark + text, encoding)),
    remove: () => rmSync(path),
  };
}
