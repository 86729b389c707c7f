import { expect, it } from "vitest";
import { isSecretFile } from "../src/discovery/secret-files";
import { textInCommit } from "../src/prepare/old-text";
import { maskSecrets } from "../src/prepare/secrets";
import { scratch } from "./scratch";

const words = (text) => text.split(/\s+/);
/** Made-up secrets are put together here, so that no scanner finds one in this file. */
const filler = (length) => "Q7x".repeat(length).slice(0, length);
const stars = (text) => "*".repeat(text.length);

it("leaves out credential files under their usual spellings, but not templates or code", () => {
  const secret = words(`.env-local .env_prod .ENV a/.envrc .env~ prod.env.bak .npmrc terraform.tfstate.backup
    terraform.tfstate.1700000000.backup terraform.tfvars _netrc .docker/config.json .kube/config ID_RSA config/master.key`);
  const harmless = words(".env.example .env_sample .env.ts .environment env.py id_rsa.pub config.json secrets.py");
  expect([...secret, ...harmless].filter(isSecretFile)).toEqual(secret);
});

it.each([
  ["", `AKIA${filler(16).toUpperCase()}`, ""],
  ["key: ", `gsk_${filler(52)}`, "\n"],
  ["'", `AIza${filler(34)}-`, "'"],
  ["'", `SG.${filler(22)}.${filler(43)}`, "'"],
  ["'", `pa-${filler(43)}`, "'"],
  ["aws_secret_access_key = ", filler(40), "\n"],
  ["AccountName=a;AccountKey=", `${filler(86)}==`, ";"],
  ["postgres://app:", filler(12), "@db.example.test/shop"],
  [`eyJ${filler(20)}.eyJ${filler(20)}.`, filler(43), ""],
])("masks a vendor's key in place, and keeps what is around it (%#)", (before, secret, after) => {
  expect(maskSecrets(before + secret + after)).toBe(before + stars(secret) + after);
});

it.each([
  ["a file", "\n"],
  ["an indented block", "\r\n    "],
  ["JSON", "\\n"],
  ["joined strings", '\\n" +\n  "'],
])("masks a private key to its last line, in %s", (_, separator) => {
  const pem = (lines) => ["key = -----BEGIN PRIVATE KEY-----", ...lines, "-----END PRIVATE KEY-----"].join(separator);
  const lines = [filler(64), filler(64), `${filler(10)}==`];
  expect(maskSecrets(pem(lines))).toBe(pem(lines.map(stars)));
});

it("leaves placeholders, hashes and code about keys as they are", () => {
  const text = `postgres://user:password@host http://localhost:30001234/a@b sha ${"ab12".repeat(10)}
    if (line === "-----BEGIN PRIVATE KEY-----") return true`;
  expect(maskSecrets(text)).toBe(text);
});

it("keeps secrets out of text that is read from history", async () => {
  const key = `ghp_${filler(36)}`;
  const folder = scratch({ ".env": "A=1\n", "a.py": `KEY = "${key}"\n` });
  folder.commit();
  const read = (path) => textInCommit(folder.root, { commit: "HEAD", path });
  expect([await read(".env"), await read("a.py")]).toEqual([undefined, `KEY = "${stars(key)}"\n`]);
});
